// Hours blocked against reserve: a chart for each window, in which its threshold alone varies.

const OTHER_WINDOW = {five_hour: 'seven_day', seven_day: 'five_hour'}
const POINT_STYLES = ['circle', 'triangle', 'rect', 'rectRot', 'star', 'crossRot']

/** Of a week if there is a forecast, and else of the log. */
function tradePoint(row, key, label) {
  const x = (row.forecast ?? row)[`reserve_${key}`]
  const {mean: y, low, high} = row.forecast?.blocked_hours ?? {mean: row.blocked_hours}
  return {x, y, low, high, label}
}

function drawIntervals({ctx, data, scales}) {
  for (const {data: points, borderColor} of data.datasets) {
    Object.assign(ctx, {fillStyle: borderColor, globalAlpha: 0.4})
    for (const {x, low, high} of points.filter(point => point.high > point.low)) {
      const top = scales.y.getPixelForValue(high)
      ctx.fillRect(scales.x.getPixelForValue(x) - 1, top, 2, scales.y.getPixelForValue(low) - top)
    }
  }
}

/** A label that would cover an earlier one is left to the tooltip. */
function drawLabels({ctx, data, scales, chartArea}) {
  const {string: font, size} = Chart.helpers.toFont(Chart.defaults.font)
  Object.assign(ctx, {font, fillStyle: colour('text')})
  const drawn = []
  for (const {x, y, label} of data.datasets.flatMap(each => each.data).filter(each => each.label)) {
    const {width} = ctx.measureText(label)
    const left = Math.min(scales.x.getPixelForValue(x) + 6, chartArea.right - width)
    const base = scales.y.getPixelForValue(y) - 7
    const covers = other =>
      Math.abs(other.base - base) < size && left < other.right && other.left < left + width + 3
    if (drawn.some(covers)) continue
    drawn.push({left, right: left + width + 3, base})
    ctx.fillText(label, left, base)
  }
}

function tradePlan(report, key, lines) {
  const {baseline, recommended} = report
  const reserve = report[`reserve_${key}`]
  const marks = (name, data, style) => ({
    data,
    showLine: true,
    borderWidth: 1.5,
    borderColor: colour(name),
    backgroundColor: colour(name),
    clip: false,
    ...style,
  })
  const pointOf = row => tradePoint(row, key, percent(row[key]))
  const datasets = [
    recommended && marks('accent', [pointOf(recommended)], {pointRadius: 6, pointHoverRadius: 7}),
    marks('text', [tradePoint(baseline, key, 'no guard')], {pointStyle: 'rect', pointRadius: 4}),
    ...[...lines].map(([label, rows], index) =>
      marks('muted', rows.map(pointOf), {label, pointStyle: POINT_STYLES[index % POINT_STYLES.length]})),
  ].filter(Boolean)
  const hours = datasets.flatMap(each => each.data.map(({y, high}) => high ?? y))
  const top = Math.ceil(Math.max(1, ...hours) * 1.1)
  datasets.push({data: [0, top].map(y => ({x: reserve, y})), showLine: true, ...dashed()})

  const title = text => ({display: true, text})
  const describe = ({dataset, raw}) => [
    [raw.label, dataset.label].filter(Boolean).join(', '),
    `${reserveText(raw.x)} points left, ${number(raw.y, 1)} hours blocked`,
  ]
  return {
    type: 'scatter',
    data: {datasets},
    options: {
      interaction: {mode: 'nearest', intersect: false},
      scales: {
        x: {beginAtZero: true, grace: '5%', title: title('Points left in 99% of windows')},
        y: {
          min: 0,
          max: top,
          ticks: {maxTicksLimit: 7, includeBounds: false},
          title: title(baseline.forecast ? 'Hours blocked a week' : 'Hours blocked'),
        },
      },
      plugins: {
        legend: {
          display: lines.size > 1 && lines.size <= POINT_STYLES.length,
          labels: {usePointStyle: true, boxHeight: 7, filter: item => item.text},
        },
        tooltip: {filter: item => item.raw.label, callbacks: {label: describe}},
      },
    },
    plugins: [painter('beforeDatasetsDraw', drawIntervals), painter('afterDatasetsDraw', drawLabels)],
  }
}

/** `sweptKeys` are the settings other than thresholds in which the rows differ. */
export function tradeSection({report, timelines, thresholds}, sweptKeys) {
  const level = threshold => (Number.isFinite(threshold) ? threshold : 100)

  function chartOf({key, title}) {
    const other = OTHER_WINDOW[key]
    const distance = row => Math.abs(level(row[other]) - level(thresholds[other]))
    const held = report.rows.reduce((best, row) => (distance(row) < distance(best) ? row : best))[other]
    const lines = new Map()
    for (const row of report.rows.toSorted((a, b) => level(a[key]) - level(b[key]))) {
      if (row[other] !== held) continue
      const name = sweptKeys.map(each => `${each} ${row[each] ?? 'none'}`).join(', ')
      lines.set(name, [...(lines.get(name) ?? []), row])
    }
    const beside = timelines.find(each => each.key === other)
    const caption = beside ? `${title} (${beside.title}: ${percent(held)})` : title
    return figure(caption, 'hours blocked against reserve', () => tradePlan(report, key, lines))
  }

  return section('What a reserve costs',
    note([
      'Each point is a threshold. The dashed line is the reserve that you asked for.',
      report.baseline.forecast ? 'A bar holds 90% of weeks.' : 'The figures are those of the log.',
      report.recommended ? 'The large point is the recommendation.' : '',
    ].join(' ')),
    element('div', {className: 'side-by-side'}, timelines.map(chartOf)))
}
