// The parts of a page, and how it writes numbers and times. page.cpp joins the scripts of this
// folder into one module, so they see each other's exports with no import.

/** A string among `children` becomes text, never markup. A falsy child is left out. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties)
  made.append(...children.flat().filter(Boolean))
  return made
}

export const paragraph = text => element('p', {}, text)
export const note = text => element('p', {className: 'note'}, text)
export const section = (title, ...parts) =>
  element('section', {}, element('h2', {}, title), ...parts)

/** Each figure is [name, value, detail]. */
export function tiles(figures) {
  const tile = ([name, value, detail]) =>
    element('div', {},
      element('dt', {}, name),
      element('dd', {className: 'value'}, value),
      detail && element('dd', {className: 'note'}, detail))
  return element('dl', {className: 'tiles'}, figures.map(tile))
}

/** Each column is [heading, a function from a row to its text]. */
export function table(columns, rows, chosen) {
  const line = row =>
    element('tr', {className: row === chosen ? 'chosen' : ''},
      columns.map(([, textOf]) => element('td', {}, textOf(row))))
  const headings = columns.map(([heading]) => element('th', {scope: 'col'}, heading))
  return element('div', {className: 'scrolls', tabIndex: 0},
    element('table', {},
      element('thead', {}, element('tr', {}, headings)),
      element('tbody', {}, rows.map(line))))
}

/** A command to run, with a button that copies it. */
export function commandBox(text) {
  const code = element('code', {}, text)
  async function copy() {
    getSelection().selectAllChildren(code)
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false)
    button.textContent = copied ? 'Copied' : 'Selected'
  }
  const button = element('button', {type: 'button', onclick: copy}, 'Copy')
  return element('p', {className: 'command'}, code, button)
}

/** As the terminal rounds: half up, from the two decimals of the JSON. */
const halfUp = (value, digits) => Math.round(Math.round(value * 100) / 10 ** (2 - digits)) / 10 ** digits
export const number = (value, digits = 0) =>
  (digits < 2 ? halfUp(value, digits) : value).toLocaleString('en', {minimumFractionDigits: digits, maximumFractionDigits: digits})
/** Rounded down, so that a reserve that falls short never reads as met. */
export const reserveText = points => number(Math.floor(Math.round(points * 100) / 10) / 10, 1)
export const percent = value => (Number.isFinite(value) ? `${value}%` : 'none')
export const countOf = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`
export const listOf = items => new Intl.ListFormat('en').format(items)

export const MINUTE = 60
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

export function span(seconds) {
  if (seconds < 2 * MINUTE) return countOf(seconds, 'second')
  if (seconds < 2 * HOUR) return `${number(seconds / MINUTE)} minutes`
  return `${number(seconds / HOUR, 1)} hours`
}

function timeFormat(fields) {
  const format = new Intl.DateTimeFormat('en-GB', fields)
  return epoch => format.format(epoch * 1000)
}

const DAY_FIELDS = {day: 'numeric', month: 'short'}
const CLOCK_FIELDS = {hour: '2-digit', minute: '2-digit'}
export const clock = timeFormat(CLOCK_FIELDS)
export const day = timeFormat(DAY_FIELDS)
export const date = timeFormat({...DAY_FIELDS, year: 'numeric'})
export const zone = () => new Intl.DateTimeFormat().resolvedOptions().timeZone
export const moment = timeFormat({weekday: 'short', ...DAY_FIELDS, ...CLOCK_FIELDS})
