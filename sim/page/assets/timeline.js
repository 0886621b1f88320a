// Usage over time: a chart for each window, all on one time axis.

const WEEK = 7 * DAY
const TICK_STEPS = [
  MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 4 * DAY,
]
const TICK_PIXELS = 65

export const extentOf = timelines => ({
  min: Math.min(...timelines.map(each => each.start)),
  max: Math.max(...timelines.map(each => each.end)),
})

/** Round local times, as many as fit. */
function timeTicks({min, max, chart}) {
  const least = (max - min) / Math.max(chart.width / TICK_PIXELS - 1, 2)
  const step = TICK_STEPS.find(each => each >= least) ?? Math.ceil(least / WEEK) * WEEK
  const midnight = new Date(min * 1000).setHours(0, 0, 0, 0)
  const ticks = []
  for (let offset = 0; ; offset += step) {
    // By the wall clock, so that a change to summer time does not shift the ticks.
    const value = new Date(midnight).setHours(0, offset / MINUTE) / 1000
    if (value > max) return ticks
    if (value >= min) ticks.push({value})
  }
}

function timeAxis(range) {
  const dayFormat = range.max - range.min > 300 * DAY ? date : day
  return {
    type: 'linear',
    ...range,
    afterBuildTicks: axis => (axis.ticks = timeTicks(axis)),
    ticks: {maxRotation: 0, callback: at => (clock(at) === '00:00' ? dayFormat(at) : clock(at))},
    grid: {drawOnChartArea: false},
    // The same in every chart, whatever its last label, so that their times line up.
    afterFit: axis => (axis.paddingRight = 20),
  }
}

function timelinePlan({logged, guarded, threshold, resets, stops}, range) {
  const line = (label, steps, style) => ({
    label,
    data: steps.map(([x, y]) => ({x, y})),
    stepped: true,
    pointRadius: 0,
    borderWidth: 1.5,
    ...style,
  })
  const toTheEnd = steps => [...steps, ...steps.slice(-1).map(([at, y]) => [Math.max(at, range.max), y])]
  const highest = Math.max(100, ...[...logged, ...guarded].map(([, y]) => y ?? 0))
  const loggedColour = guarded.length > 0 ? 'logged' : 'accent'

  function shadeStops({ctx, chartArea, scales}) {
    ctx.fillStyle = translucent('stop', 0.4)
    for (const [from, until] of stops) {
      if (until < range.min || from > range.max) continue
      const left = scales.x.getPixelForValue(Math.max(from, range.min))
      const right = scales.x.getPixelForValue(Math.min(until, range.max))
      ctx.fillRect(left, chartArea.top, Math.max(right - left, 2), chartArea.height)
    }
  }

  function stopAt([{raw}]) {
    const stop = stops.find(([from, until]) => raw.x >= from - MINUTE && raw.x <= until)
    return stop ? `Stopped for ${span(stop[1] - stop[0])}, until ${moment(stop[1])}` : ''
  }

  function markResets({ctx, chartArea, scales}) {
    ctx.fillStyle = colour('text')
    for (const at of resets.filter(each => each >= range.min && each <= range.max)) {
      ctx.fillRect(scales.x.getPixelForValue(at) - 0.75, chartArea.bottom - 3, 1.5, 6)
    }
  }

  return {
    type: 'line',
    data: {
      datasets: [
        line('Threshold', toTheEnd(threshold), dashed()),
        line('With the guard', guarded, {borderColor: colour('accent')}),
        line('As logged', logged, {
          fill: true,
          borderWidth: 1,
          borderColor: colour(loggedColour),
          backgroundColor: translucent(loggedColour, 0.4),
        }),
      ],
    },
    options: {
      interaction: {mode: 'nearest', intersect: false},
      scales: {
        x: timeAxis(range),
        y: {min: 0, max: highest + 5, ticks: {stepSize: 25, includeBounds: false, callback: percent}},
      },
      plugins: {
        tooltip: {
          callbacks: {
            title: ([{raw}]) => moment(raw.x),
            label: ({dataset, raw}) => `${dataset.label}: ${percent(raw.y)}`,
            footer: stopAt,
          },
        },
      },
    },
    plugins: [painter('beforeDatasetsDraw', shadeStops), painter('afterDatasetsDraw', markResets)],
  }
}

/** The whole log, and each week of a long one, from its weekly reset. */
function rangesOf(timelines) {
  const {min, max} = extentOf(timelines)
  const lastWait = Math.max(max, ...timelines.map(({stops}) => stops.at(-1)?.[1] ?? max))
  // So that a single reading has an axis.
  const margin = Math.max((max - min) / 50, MINUTE)
  const ranges = [{name: 'Whole log', min, max: lastWait + margin}]
  if (max - min < 2 * WEEK) return ranges
  const reset = timelines.find(each => each.key === 'seven_day')?.resets[0] ?? min
  for (let from = reset - Math.ceil((reset - min) / WEEK) * WEEK; from < max; from += WEEK) {
    ranges.push({name: `Week from ${moment(from)}`, min: from, max: from + WEEK})
  }
  return ranges
}

/** The stops that fall in a range of time. Each has `window`, `at`, `until`, and perhaps `used`. */
function stopsList(timelines, stops, {min, max}) {
  const shown = stops.filter(({at, until}) => until > min && at < max)
  if (shown.length === 0) return [note('There is no stop in this time.')]
  const columns = [
    ['At', stop => (stop.at_estimated ? '~' : '') + moment(stop.at)],
    ['Wait', stop => span(stop.until - stop.at)],
    ['Window', stop => timelines.find(each => each.key === stop.window).title],
    'used' in shown[0] && ['Usage', stop => percent(stop.used)],
    ['Until', stop => moment(stop.until)],
  ]
  const estimate = 'The log does not give a time that is marked ~. It is the earliest that fits.'
  const notes = shown.some(stop => stop.at_estimated) ? [note(estimate)] : []
  return [table(columns.filter(Boolean), shown), ...notes]
}

/** `guardedAs` names the setting of the second line, if there is one. */
export function usageSection(timelines, stops, stopsNote, guardedAs) {
  const ranges = rangesOf(timelines)
  const list = element('div', {})
  const listStops = () =>
    list.replaceChildren(...stopsList(timelines, stops, ranges[choice.selectedIndex]))
  function onchange() {
    listStops()
    drawCharts()
  }
  const choice = element('select', {ariaLabel: 'Time shown', onchange},
    ranges.map(({name}) => element('option', {}, name)))
  listStops()
  const keys = [
    [guardedAs ? 'logged' : 'accent', 'As logged'],
    guardedAs && ['accent', guardedAs],
    timelines.some(each => each.threshold.length > 0) && ['threshold', 'Threshold'],
    timelines.some(each => each.stops.length > 0) && ['stop', 'Stopped'],
    ['reset', 'Reset'],
  ]
  const chartOf = timeline =>
    figure(timeline.title, `usage over time, with ${countOf(timeline.stops.length, 'stop')}`, () => {
      const {min, max} = ranges[choice.selectedIndex]
      return timelinePlan(timeline, {min, max})
    })
  const hasGaps = timelines.some(({logged}) => logged.some(([, y]) => y === null))
  return section('Usage over time',
    note(`Times are in ${zone()}.${hasGaps ? ' A gap in a line is a time with no readings.' : ''}`),
    legend(keys, ranges.length > 1 && choice),
    timelines.map(chartOf),
    stops.length > 0 && [element('h3', {}, 'Stops'), note(stopsNote), list])
}
