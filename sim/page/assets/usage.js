// The page of `ccsim usage`.

const MOST_BARS = 50

const MEASURES = [
  {field: 'seven_day_points', unit: 'weekly points', digits: 1},
  {field: 'five_hour_points', unit: '5-hour points', digits: 1},
  {field: 'tokens', unit: 'tokens', digits: 0},
]

const amountOf = (spent, {field, unit, digits}) => `${number(spent[field], digits)} ${unit}`
const shareOf = (part, whole) => `${number(whole > 0 ? (100 * part) / whole : 0)}%`

/** The figures of `spent`, in each of `measures` that it has. */
const amountsOf = (spent, measures) =>
  measures.filter(({field}) => field in spent).map(each => amountOf(spent, each)).join(' · ')

function usageBars({by, rows}, measures) {
  const [{field}] = measures
  const shown = by === 'day' ? rows.slice(-MOST_BARS) : rows.slice(0, MOST_BARS)
  const longest = Math.max(...shown.map(row => row[field])) || 1
  const piece = (className, amount) =>
    element('i', {className, style: `width: ${(100 * amount) / longest}%`})
  const item = row =>
    element('li', {},
      element('bdi', {}, row.key),
      row.project && element('bdi', {className: 'note'}, row.project),
      element('div', {className: 'bar'},
        piece('foreground', row[field] - row.background[field]),
        piece('background', row.background[field])),
      note(`${amountsOf(row, measures)} · ${shareOf(row.background[field], row[field])} background`))
  return section(`By ${by}`,
    legend([['foreground', 'Foreground'], ['background', 'Background']]),
    element('ol', {className: 'bars'}, shown.map(item)),
    rows.length > shown.length &&
      note(`${number(rows.length - shown.length)} more are not shown. --csv lists them all.`))
}

export function usagePage({report}) {
  const {total, rows, since} = report
  const measures = MEASURES.filter(({field}) => total[field] > 0)
  const when = since === null ? 'in all transcripts' : `since ${moment(since)}`
  if (measures.length === 0) return [element('h1', {}, `No response ${when}`)]
  const [{field}] = measures
  const hasPoints = field !== 'tokens'
  const tile = (name, spent) =>
    [name, shareOf(spent[field], total[field]), amountOf(spent, measures[0])]
  return [
    element('h1', {}, `${amountOf(total, measures[0])} ${when}`),
    hasPoints
      ? note(amountsOf(total, measures.slice(1)))
      : note('No reading rose in this time, so there are tokens and no points.'),
    report.wall_hits > 0 && paragraph(`You hit the wall in ${countOf(report.wall_hits, 'period')}.`),
    tiles([
      tile('Foreground', report.foreground),
      tile('Background', report.background),
      ...(hasPoints ? [tile('Elsewhere', report.elsewhere)] : []),
    ]),
    rows.length > 0 && usageBars(report, measures),
  ]
}
