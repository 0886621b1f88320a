// Rows become elements only as they are asked for, so that a long list stays quick.
const ROWS_AT_A_TIME = 200

const data = JSON.parse(document.getElementById('data').textContent)
const items = data.rows.map(
  ([name, outcome, status, figures, reason, branch, log, session, denials, kept, hasFilesToSort,
    cost, time, lines]) =>
    ({name, outcome, status, figures, reason, branch, log, session, denials, kept, hasFilesToSort,
      cost, time, lines}))

/** A string among `children` becomes text, never markup. A falsy child is left out. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties)
  made.append(...children.flat().filter(Boolean))
  return made
}

const group = (key, label, fits) => ({key, label, members: items.filter(fits)})

const all = {key: 'all', label: 'all', members: items}
const groups = [
  ...data.outcomes.map(outcome => group(outcome, outcome, item => item.outcome === outcome)),
  group('denials', 'denials', item => item.denials.length > 0),
  group('kept', 'kept files', item => item.hasFilesToSort),
].filter(({members}) => members.length > 0)

const ORDERS = {outcome: 'By outcome', cost: 'By cost', time: 'By time', lines: 'By lines changed'}

function row(item) {
  const details = [
    ['edits', [item.branch]],
    ['denied', item.denials],
    ['kept', [item.kept]],
    ['log', [item.log]],
    ['session', [item.session]],
  ].filter(([, values]) => values[0]).flatMap(([label, values]) => [
    element('dt', {}, label),
    ...values.map(value => element('dd', {}, element('code', {}, value))),
  ])
  return element('li', {className: item.outcome},
    element('p', {className: 'outcome'}, item.status),
    element('p', {className: 'name'}, item.name),
    item.figures && element('p', {className: 'note'}, item.figures),
    item.reason && element('pre', {}, item.reason),
    details.length > 0 && element('dl', {className: 'note'}, details))
}

function nextStep({key, label}) {
  const words = data.next_steps[key].split('`')
  return element('p', {className: `step ${key}`},
    element('b', {}, `${label[0].toUpperCase()}${label.slice(1)}.`), ' ',
    words.map((part, index) => (index % 2 ? element('code', {}, part) : part)))
}

function mentions(item, words) {
  item.searched ??= [item.name, item.status, item.reason, item.figures, item.session, ...item.denials]
    .join('\n').toLowerCase()
  return item.searched.includes(words)
}

let chosen = all
let matches = []

const tiles = [all, ...groups].map(each =>
  element('button', {className: each.key, group: each, onclick: () => choose(each)},
    each.label, element('b', {}, `${each.members.length}`)))
const steps = element('div', {})
const search = element('input',
  {type: 'search', placeholder: 'Search', ariaLabel: 'Search', oninput: () => choose(chosen)})
const order = element('select', {ariaLabel: 'Order', onchange: () => choose(chosen)},
  Object.entries(ORDERS).map(([value, label]) => element('option', {value}, label)))
const tally = element('p', {className: 'note', role: 'status'})
const list = element('ol', {})
const more = element('button', {onclick: showMore}, 'Show more')

function showMore() {
  const from = list.childElementCount
  list.append(...matches.slice(from, from + ROWS_AT_A_TIME).map(row))
  more.hidden = list.childElementCount === matches.length
  const total = `${matches.length} ${matches.length === 1 ? 'item' : 'items'}`
  tally.textContent = more.hidden ? total : `The first ${list.childElementCount} of ${total}`
}

function choose(choice) {
  chosen = choice
  for (const tile of tiles) tile.ariaPressed = tile.group === chosen
  const advised = (chosen === all ? groups : [chosen]).filter(({key}) => data.next_steps[key])
  steps.replaceChildren(...advised.map(nextStep))

  const words = search.value.trim().toLowerCase()
  const figure = order.value
  matches = chosen.members.filter(item => !words || mentions(item, words))
  if (figure !== 'outcome') matches.sort((one, other) => other[figure] - one[figure])
  list.replaceChildren()
  showMore()
}

document.title = data.headline
document.querySelector('main').append(
  element('p', {className: 'note'}, 'cctask report'),
  element('h1', {}, data.headline),
  element('p', {}, data.effort),
  element('div', {className: 'tiles', role: 'group', ariaLabel: 'Filter'}, tiles),
  steps,
  element('div', {className: 'tools'}, search, order),
  tally, list, more)
choose(all)
