// The page of `ccsim whatif`.

const SHORT_NAMES = {five_hour: '5h', seven_day: '7d'}

const interval = ({low, high}) => `${number(low)}–${number(high)}`
const withInterval = outcome => `${number(outcome.mean, 1)} (${interval(outcome)})`

const thresholdsText = ({timelines, thresholds}) =>
  listOf(timelines.map(({key, title}) => `${thresholds[key]}% of the ${title}`))

function answer(data) {
  const {report, timelines} = data
  const [reasons, command] = report.advice.split('\n\n')
  if (!report.recommended) {
    const headline = report.fit ? 'No threshold leaves that reserve' : 'Too little log to recommend a threshold'
    return [element('h1', {}, headline), paragraph(reasons), command && commandBox(command.trim())]
  }
  const week = report.recommended.forecast
  const unguarded = report.baseline.forecast
  const weekly = (name, outcome) => [name, number(outcome.mean, 1), `${interval(outcome)} in 90% of weeks`]
  const reserveOf = ({key, title}) => [
    `Reserve, ${title}`,
    `${reserveText(week[`reserve_${key}`])}%`,
    `${reserveText(unguarded[`reserve_${key}`])}% with no guard`,
  ]
  return [
    element('h1', {}, `Stop at ${thresholdsText(data)}`),
    paragraph(reasons),
    commandBox(command.trim()),
    tiles([
      ...timelines.map(reserveOf),
      weekly('Stops a week', week.stops),
      weekly('Hours blocked a week', week.blocked_hours),
    ]),
  ]
}

/**
 * The baseline and the recommendation come first, whether or not the sweep has them. The setting,
 * its hours and its reserve lead, so that a phone shows them together.
 */
function rowsTable({report, timelines}, sweptKeys, figuresOf, hoursOf, columns) {
  const {baseline, recommended, rows} = report
  const byWindow = textOf => timelines.map(({key}) => textOf(key)).join(' / ')
  const windows = byWindow(key => SHORT_NAMES[key])
  const setting = row =>
    row === baseline
      ? 'No guard'
      : [byWindow(key => row[key] ?? 'none'), ...sweptKeys.map(key => `${key} ${row[key] ?? 'none'}`)].join('\n')
  const figures = [
    ['Hours blocked', hoursOf],
    [`Reserve ${windows}`, row => byWindow(key => reserveText(figuresOf(row)[`reserve_${key}`]))],
    ...columns(byWindow, windows),
  ]
  const outcome = row => figures.map(([, textOf]) => textOf(row)).join()
  const leading = [baseline, recommended].filter(Boolean)
  const known = new Set(leading.map(outcome))
  const differing = rows.filter(row => !known.has(outcome(row)) && known.add(outcome(row)))
  const leftOut = rows.length - differing.length
  return [
    table([[`Threshold ${windows}`, setting], ...figures], [...leading, ...differing], recommended),
    note([
      recommended ? 'The coloured row is the recommendation.' : '',
      leftOut > 0 ? `Rows that come to the same as one above are left out: ${number(leftOut)}.` : '',
    ].join(' ')),
  ]
}

function forecastSection(data, sweptKeys) {
  const {fit} = data.report
  return section('A week like yours',
    paragraph(
      `Over ${countOf(fit.days, 'day')} you worked ${number(fit.hours_a_week)} hours a week, mostly ` +
      `from ${fit.first_hour}:00 to ${fit.last_hour + 1}:00, at ${fit.median_burn} points a minute ` +
      `(p90 ${fit.p90_burn}), in steps of up to ${number(fit.p99_step)} (p99).`),
    note(`The mean and the 90% interval of ${number(fit.weeks_drawn)} weeks drawn from those days. ` +
      'Reserve is the points left in 99% of windows.'),
    rowsTable(data, sweptKeys, row => row.forecast, row => number(row.forecast.blocked_hours.mean, 1), () => [
      ['Hours in 90% of weeks', row => interval(row.forecast.blocked_hours)],
      ['Stops', row => withInterval(row.forecast.stops)],
      ['Wall hits', row => withInterval(row.forecast.wall_hits)],
      ['Hours at the wall', row => withInterval(row.forecast.wall_hours)],
    ]))
}

function loggedSection(data, sweptKeys) {
  return section('Over your log',
    note('Work put off, peaks, overshoot and reserve are in points of usage. ' +
      'Hours blocked include those at the wall, which is at 100%.'),
    rowsTable(data, sweptKeys, row => row, row => number(row.blocked_hours, 1), (byWindow, windows) => [
      ['Stops', row => number(row.stops)],
      ['Put off', row => number(row.put_off)],
      [`Peak ${windows}`, row => byWindow(key => number(row[`peak_${key}`]))],
      ['Overshoot p50 / p99', row => `${number(row.overshoot_median)} / ${number(row.overshoot_p99)}`],
      ['Wall hits', row => number(row.wall_hits)],
    ]))
}

export function whatifPage(data) {
  const {report, timelines} = data
  const varies = key => report.rows.some(row => row[key] !== report.rows[0][key])
  const sweptKeys = ['pace', 'max_age', 'mode', 'headroom', 'release'].filter(varies)
  const stops = timelines
    .flatMap(({key, stops: spans}) => spans.map(([at, until]) => ({window: key, at, until})))
    .toSorted((a, b) => a.at - b.at)
  const thresholds = report.recommended ? 'these thresholds' : 'your own thresholds'
  return [
    ...answer(data),
    usageSection(timelines, stops, `When ${thresholds} would have stopped you.`, `With ${thresholds}`),
    tradeSection(data, sweptKeys),
    report.fit && forecastSection(data, sweptKeys),
    loggedSection(data, sweptKeys),
  ]
}
