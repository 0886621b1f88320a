// Builds the page from its data.

const MOST_LOGS_NAMED = 3

function provenance({command, logs, report, timelines}) {
  const parts = [`ccsim ${command}`]
  const names = logs.map(name => (name === '-' ? 'stdin' : name))
  parts.push(names.length > MOST_LOGS_NAMED ? countOf(names.length, 'log') : listOf(names))
  if (timelines.length > 0) {
    // Work that a what-if puts off may run past the log's end.
    const {min, max} = extentOf(timelines)
    parts.push([...new Set([date(min), date(report.end ?? max)])].join(' to '))
  }
  if (report.assumptions.length > 0) {
    parts.push(`${countOf(report.assumptions.length, 'assumption')}, listed at the end`)
  }
  return note(parts.filter(Boolean).join(' · '))
}

function assumptionsSection({assumptions}) {
  const items = assumptions.map(text => element('li', {}, text))
  return items.length > 0 && section('What was assumed of the log', element('ul', {}, items))
}

const pageData = JSON.parse(document.getElementById('data').textContent)
const pageOf = {replay: replayPage, usage: usagePage, whatif: whatifPage}[pageData.command]
const parts = [provenance(pageData), ...pageOf(pageData), assumptionsSection(pageData.report)]
document.querySelector('main').append(...parts.filter(Boolean))
drawCharts()
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawCharts)
