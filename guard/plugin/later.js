// Work that waits for the gate outside any turn, so that the terminal is free meanwhile.
import {cleared, holdOf, holds, leave} from './holds.js'
import {main, newLoop} from './loops.js'
import {eventOf, session, shortened, show} from './session.js'

const CARRY_ON = 'Work was paused for a usage limit, and may now go on. Carry on with what is left.'
const LONGEST_QUOTE = 30
const RETRY_MS = 1000

// What the guard last kept from the person: a prompt, a command, or else the rest of a turn.
let refused
// `asked` is for `/guard later`, and `aside` for a held turn that has made way for the person.
const waiting = {asked: undefined, aside: undefined}
// Of what has just been sent. The client need not show a mod its own prompt.
let sentFacts

export function noteRefusal(input) {
  refused = {...input, at: Date.now()}
}

export function noteStoppedTurn() {
  refused ??= {at: Date.now()}
}

export function refusedText() {
  return refused?.text
}

export function awaitsPerson() {
  return refused !== undefined && !waiting.asked
}

export function takeSentFacts() {
  const facts = sentFacts
  sentFacts = undefined
  return facts
}

function outcomeOf({text}) {
  return text ? `"${shortened(text, LONGEST_QUOTE)}" is sent` : 'the turn goes on'
}

function pin($) {
  const work = [waiting.asked, waiting.aside].find(each => each?.until)
  $.ui.status(work && `${work.until}, then ${outcomeOf(work)}`)
}

async function send($, {text, command, facts}) {
  sentFacts = facts
  await $.env.set('CC_GUARD_PROMPT_ORIGIN', facts.origin)
  try {
    if (command) await $.command.run({command: command.name, args: command.args})
    else await $.prompt.submit(text ? {text, asUser: true} : {text: CARRY_ON})
  } catch (error) {
    show($, `Could not go on (${error.message}). Please do so by hand.`)
  }
}

async function sendWhenClear($, slot, work) {
  // What passes while a turn runs may owe that to the turn's bypass.
  const isBusy = () => session.turnIsRunning || main.facts.origin !== undefined
  const event = await eventOf($, 'ModStep', {...work.facts, held_since_ms: work.at})
  if (waiting[slot] !== work) return
  const mayGo = !(work.hasPassed && isBusy()) && !(await cleared($, work.loop, event))
  main.note ??= work.loop.note
  work.loop.note = undefined
  if (waiting[slot] !== work) return
  work.hasPassed ||= mayGo
  if (!mayGo || isBusy()) return void $.clock.after(RETRY_MS, () => sendWhenClear($, slot, work))
  forget($, slot)
  if (slot === 'asked') refused = undefined
  await send($, work)
}

function forget($, slot) {
  const work = waiting[slot]
  if (!work) return false
  waiting[slot] = undefined
  const hold = holdOf(work.loop)
  if (hold) leave(hold)
  pin($)
  return true
}

function wait($, slot, input, facts) {
  forget($, slot)
  const work = (waiting[slot] = {...input, facts, loop: newLoop(facts)})
  work.loop.onPause = label => {
    work.until = label.replace(' by ccguard', '')
    pin($)
    if (slot !== 'asked') return
    show($, `${work.until}, then ${outcomeOf(work)}. Keep this session open, or /guard cancel.`)
  }
  // In a timer, so that it belongs to no hook: a hook's time is limited.
  $.clock.after(1, () => sendWhenClear($, slot, work))
}

export function putTurnAside($, heldSince) {
  wait($, 'aside', {at: heldSince}, main.facts)
}

// `/guard later`. The gate's first answer says when.
export function sendLater($) {
  if (!refused) {
    const paused = holds.size > 0 ? ' Paused work goes on by itself.' : ''
    return `Nothing to send: no prompt was refused, and no turn was stopped.${paused}`
  }
  wait($, 'asked', refused, {origin: 'later', command: refused.command?.name})
  return refused.attachments ? 'Only the text will be sent, without what was attached.' : ''
}

// `/guard cancel`.
export function cancelWaiting($) {
  const dropped = [forget($, 'asked'), forget($, 'aside')]
  return dropped.includes(true) ? 'Cancelled. It will not go on by itself.' : 'Nothing is waiting.'
}

export function noteGoingOnByHand($) {
  refused = undefined
  if (forget($, 'asked')) show($, '/guard later is cancelled, since you have gone on by hand.')
}

export function forgetConversation($) {
  refused = sentFacts = undefined
  cancelWaiting($)
}
