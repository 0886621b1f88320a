// The client queues what the person types behind a running turn, and a held turn may run for hours.
// So one that the person did not ask for ends, and is taken up again later.
import {holdOf, leave, passes} from './holds.js'
import {loopOf, main, originOfWork} from './loops.js'
import {eventOf} from './session.js'

// Within this time of Enter, the client has shown the mod any line that it does not queue.
const QUEUE_DELAY_MS = 700
// The terminal, and Remote Control.
const TYPED_ORIGINS = ['composer', 'bridge']

let inputAt = 0

export function isTyped(origin) {
  return TYPED_ORIGINS.includes(origin)
}

export function noteInput() {
  inputAt = Date.now()
}

// What is typed behind the person's own turn is meant to follow it.
function holdInTheWay() {
  const {origin, command} = main.facts
  const isOwn = origin === undefined || (isTyped(origin) && command !== 'loop')
  return main.isAtStep && !isOwn ? holdOf(main) : undefined
}

export function makeWay() {
  const hold = holdInTheWay()
  if (hold) leave(hold)
}

// A queued command raises no event of its own.
export function onBoxEmptied($, e, next) {
  const at = Date.now()
  const wasQueued = () => inputAt < at - QUEUE_DELAY_MS
  if (holdInTheWay()) $.clock.after(QUEUE_DELAY_MS, () => wasQueued() && makeWay())
  return next(e)
}

// Nor does a queued report, and the answer to it may have room where the held turn has none.
export async function makeWayForReport($, agentId) {
  const hold = holdInTheWay()
  const reports_on = originOfWork(loopOf(agentId))
  if (!hold || !isTyped(reports_on) || reports_on === main.facts.reports_on) return
  const facts = {origin: 'task-notification', reports_on, held_since_ms: hold.since}
  if (await passes($, main, await eventOf($, 'ModStep', facts))) makeWay()
}
