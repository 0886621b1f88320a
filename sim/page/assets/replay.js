// The page of `ccsim replay`.

function replayHeadline({report, timelines}) {
  if (timelines.length === 0) return 'No reading shows the usage of an open window'
  if (report.stops.length === 0) return 'The guard would not have stopped'
  const times = countOf(report.stops.length, 'time')
  return `The guard would have stopped ${times}, for ${span(report.blocked_seconds)} in all`
}

export function replayPage(data) {
  const {report, timelines} = data
  const peakOf = ({key, title, stops}) => [
    `Peak of the ${title}`,
    percent(report.peaks[key]),
    `threshold ${percent(report.thresholds[key])}, ${countOf(stops.length, 'stop')}`,
  ]
  const sessions = `${countOf(report.sessions, 'session')}, ${number(report.skipped)} skipped`
  return [
    element('h1', {}, replayHeadline(data)),
    tiles([...timelines.map(peakOf), ['Readings', number(report.readings), sessions]]),
    timelines.length > 0 && usageSection(timelines, report.stops,
      'The log is taken as it happened: work that a stop would have put off does not move.'),
  ]
}
