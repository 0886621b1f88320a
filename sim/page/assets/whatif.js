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
    return [element('h1', {}, headline), paragraph(reasons)]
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
    element('code', {className: 'command'}, command.trim()),
    tiles([
      ...timelines.map(reserveOf),
      weekly('Stops a week', week.stops),
      weekly('Hours blocked a week', week.blocked_hours),
    ]),
  ]
}

/** The baseline and the recommendation come first, whether or not the sweep has them. */
function rowsTable({report}, settingKeys, columns) {
  const {baseline, recommended, rows} = report
  const names = new Map([[baseline, 'No guard'], [recommended, 'Recommended']])
  const settingColumn = key => [
    SHORT_NAMES[key] ?? key,
    row => (row === baseline ? '' : `${row[key] ?? 'none'}`),
  ]
  return table(
    [['', row => names.get(row)], ...settingKeys.map(settingColumn), ...columns],
    [baseline, recommended, ...rows].filter(Boolean),
    recommended)
}

const columnsByWindow = ({timelines}, heading, textOf) =>
  timelines.map(({key}) => [`${heading} ${SHORT_NAMES[key]}`, row => textOf(row, key)])

function forecastSection(data, settingKeys) {
  const {fit} = data.report
  return section('A week like yours',
    paragraph(
      `Over ${countOf(fit.days, 'day')} you worked ${number(fit.hours_a_week)} hours a week, mostly ` +
      `from ${fit.first_hour}:00 to ${fit.last_hour + 1}:00, at ${fit.median_burn} points a minute ` +
      `(p90 ${fit.p90_burn}), in steps of up to ${number(fit.p99_step)} (p99).`),
    note(`The mean and the 90% interval of ${number(fit.weeks_drawn)} weeks drawn from those days. ` +
      'Reserve is the points left in 99% of windows.'),
    rowsTable(data, settingKeys, [
      ['Stops', row => withInterval(row.forecast.stops)],
      ['Hours blocked', row => withInterval(row.forecast.blocked_hours)],
      ['Wall hits', row => withInterval(row.forecast.wall_hits)],
      ['Hours at the wall', row => withInterval(row.forecast.wall_hours)],
      ...columnsByWindow(data, 'Reserve', (row, key) => reserveText(row.forecast[`reserve_${key}`])),
    ]))
}

function loggedSection(data, settingKeys) {
  return section('Over your log',
    note('Work put off, peaks, overshoot and reserve are in points of usage. The wall is at 100%.'),
    rowsTable(data, settingKeys, [
      ['Stops', row => number(row.stops)],
      ['Hours blocked', row => number(row.blocked_hours, 1)],
      ['Put off', row => number(row.put_off)],
      ...columnsByWindow(data, 'Peak', (row, key) => number(row[`peak_${key}`])),
      ['Overshoot p50 / p99', row => `${number(row.overshoot_median)} / ${number(row.overshoot_p99)}`],
      ...columnsByWindow(data, 'Reserve', (row, key) => reserveText(row[`reserve_${key}`])),
      ['Wall hits', row => number(row.wall_hits)],
    ]))
}

export function whatifPage(data) {
  const {report, timelines} = data
  const varies = key => report.rows.some(row => row[key] !== report.rows[0][key])
  const sweptKeys = ['pace', 'max_age', 'mode'].filter(varies)
  const settingKeys = [...Object.keys(SHORT_NAMES), ...sweptKeys]
  return [
    ...answer(data),
    usageSection(timelines, report.recommended ? 'With these thresholds' : 'With your own thresholds'),
    tradeSection(data, sweptKeys),
    report.fit && forecastSection(data, settingKeys),
    loggedSection(data, settingKeys),
  ]
}
