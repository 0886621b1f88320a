// Waits for the gate's leave, and keeps the list of what is held.
import {hasWorkInHand, isAwaited, main} from './loops.js'
import {ask, gate, newBell} from './program.js'
import {show} from './session.js'
import {keepNote} from './wind_down.js'

const SHUTDOWN_MS = 3000
const MOST_KILLS = 3
// What a hold gives, in place of a stop's message, when it has been told to leave.
export const LEFT = 'ccguard: this work is put aside, and goes on by itself when the pause ends.'

export const holds = new Set()
// The facts of each prompt that has joined the running turn. The turn then works for them too.
export const guests = new Map()

export function welcome({origin, reports_on}) {
  guests.set(`${origin} ${reports_on}`, {origin, reports_on})
  for (const hold of holds) hold.bell.ring()
}

export function leave(hold) {
  hold.leaves = true
  hold.bell.ring()
}

export async function passes($, loop, event) {
  const {action, message} = await ask($, event)
  if (action === 'pass' && message) await keepNote($, loop, message)
  return action === 'pass'
}

async function passesForGuest($, loop, event) {
  for (const guest of isAwaited(loop) ? guests.values() : []) {
    if (!(await passes($, loop, {...event, ...guest}))) continue
    Object.assign(loop.facts, guest)
    return true
  }
  return false
}

function announce($, hold, message, label) {
  if (hold.loop.onPause) return hold.loop.onPause(label)
  if (hold.isNews) show($, message)
  hold.label = label
  // By the time that this work goes on, the stop that the note warns of is over.
  hold.loop.note = undefined
  $.ui.invalidate('ui.render')
}

async function* waitOut($, hold, event) {
  const {loop, bell, since} = hold
  const isForGuest = () => passesForGuest($, loop, {...event, held_since_ms: since})
  if (await isForGuest()) return undefined
  for (let heldSince = event.held_since_ms, kills = 0; kills < MOST_KILLS; heldSince = since) {
    const question = {...event, work_in_hand: hasWorkInHand(), held_since_ms: heldSince}
    let outcome
    for await (const {action, message, label} of gate($, question, bell)) {
      if (hold.leaves) return LEFT
      if (action === 'stop') return message
      if (action === 'rung' && (await isForGuest())) return undefined
      if (message && action === 'pass') await keepNote($, loop, message)
      else if (message && action === 'end_run') show($, message)
      else if (message) announce($, hold, message, label)
      if (action === 'killed' || (action === 'wind_up' && !hasWorkInHand())) outcome = action
      if (outcome) break
      yield
    }
    if (!outcome) return undefined
    // A client that is ending kills its children first, and would still send the request.
    if (outcome === 'killed') await $.clock.sleep(SHUTDOWN_MS).then(() => kills++)
  }
}

// Asks until the gate lets go, and yields now and then while it holds. Gives the message of a stop.
export async function* clearance($, loop, event) {
  const {action, message} = await ask($, event)
  if (action === 'pass') return message && keepNote($, loop, message)
  // The client goes on running a mod that has been removed.
  if (!(await $.fs.exists(`${$.plugin.root}/hooks/mod.js`))) return undefined
  if (action === 'stop') return message

  const isNews = loop === main || [...holds].every(other => other.loop.onPause)
  const since = event.held_since_ms ?? Date.now()
  const hold = {loop, isNews, since, bell: newBell()}
  holds.add(hold)
  try {
    return yield* waitOut($, hold, event)
  } finally {
    holds.delete(hold)
    if (hold.label) $.ui.invalidate('ui.render')
  }
}

// The same, where there is nobody to yield to.
export async function cleared($, loop, event, patienceMs = Infinity) {
  const began = Date.now()
  const asking = clearance($, loop, event)
  for (;;) {
    const {done, value} = await asking.next()
    if (done) return value
    if (Date.now() - began > patienceMs) return (await asking.return('The hold is too long.')).value
  }
}

export function holdOf(loop) {
  return [...holds].find(hold => hold.loop === loop)
}
