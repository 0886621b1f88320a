// What the charts have in common.

/** A colour of page.css, in the scheme that is now in use. */
export const colour = name =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim()
export const translucent = (name, alpha) =>
  Chart.helpers.color(colour(name)).alpha(alpha).rgbString()

const plans = new WeakMap()

/** A place for a chart. `plan` gives its Chart.js configuration each time that it is drawn. */
export function figure(caption, description, plan) {
  const canvas = element('canvas', {role: 'img', ariaLabel: `${caption}: ${description}`})
  plans.set(canvas, plan)
  return element('figure', {},
    element('figcaption', {}, caption),
    element('div', {className: 'plot'}, canvas))
}

export function drawCharts() {
  Chart.defaults.set({
    animation: false,
    maintainAspectRatio: false,
    color: colour('muted'),
    borderColor: colour('rule'),
    font: {family: getComputedStyle(document.body).fontFamily},
    plugins: {legend: {display: false}, tooltip: {displayColors: false}},
  })
  for (const canvas of document.querySelectorAll('canvas')) {
    Chart.getChart(canvas)?.destroy()
    void new Chart(canvas, plans.get(canvas)())
  }
}

/** Each key is [the class of its swatch, its meaning]. */
export function legend(keys, ...controls) {
  const key = ([className, meaning]) => element('span', {}, element('i', {className}), meaning)
  return element('p', {className: 'legend note'}, keys.filter(Boolean).map(key), ...controls)
}

/** A plugin that calls `paint` with the chart at `stage` of its drawing. */
export function painter(stage, paint) {
  return {
    id: paint.name,
    [stage](chart) {
      chart.ctx.save()
      paint(chart)
      chart.ctx.restore()
    },
  }
}

export const dashed = () => ({
  borderColor: colour('threshold'),
  borderDash: [5, 4],
  borderWidth: 1.5,
  pointRadius: 0,
})
