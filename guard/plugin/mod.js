// The ccguard mod. It only forwards: every rule is in the ccguard program.
// Its files are joined into one, so each import takes one line, and no two files share a name.
import {onCommandBehindRefusal, onGuardCommand} from './command.js'
import {registerCommand, wordsBehindRefusal} from './command.js'
import {LEFT, clearance, cleared, guests, holds, welcome} from './holds.js'
import {forgetConversation, noteGoingOnByHand, noteRefusal, noteStoppedTurn} from './later.js'
import {putTurnAside, takeSentFacts} from './later.js'
import {during, lineage, loopOf, main, noteAgentEnd, noteAgentStart} from './loops.js'
import {notingCalls, openCalls, reportedOrigin} from './loops.js'
import {isTyped, makeWay, makeWayForReport, noteInput, onBoxEmptied} from './make_way.js'
import {CCGUARD, ask, restartServer, tell, watchServer} from './program.js'
import {reporter, reportingChange} from './reports.js'
import {eventOf, namingOurCommand, session, show, withoutName} from './session.js'
import {onSpinner} from './spinner.js'
import {deliverNote, withNote} from './wind_down.js'

const BYPASS_WORD = '@BYPASS_WORD@'
const SPENDING_TOOLS = '@SPENDING_TOOLS@'
// A loop that is in one of these may only be waiting for an agent.
const DELEGATING_TOOLS = ['Agent', 'Skill']
const WATCHED_TOOLS = [...SPENDING_TOOLS, 'Skill', 'SetGoal']
// The name of a background session is asked for in the middle of its first response's work.
const NAMING_REQUEST = 'lowercase label for this job'
// Both are shorter than any request of a conversation.
const LONGEST_NAMING_BODY = 4000
const LONGEST_QUOTA_BODY = 1000
const MODEL_HOOKS = ['prompt', 'agent']
// The client gives up on a tool's hook after 20 minutes, and runs the tool.
const LONGEST_TOOL_HOLD_MS = 19 * 60000
const SIBLING_DELAY_MS = 5000
// An empty piece of a response: it tells the client that an agent is alive, and leaves no trace.
const SIGN_OF_LIFE = {kind: 'text', index: 0, text: ''}

// For each workflow run: settles when a first response has been reported. `cold` has the means.
const warmed = new Map()
const cold = new Map()
// The prompts that came over a running turn, and may get a turn of their own.
const typedAhead = new Map()
let wasStopped = false
let hasGoal = false
let bypassedInputs = 0

async function* endTurn(e, message) {
  wasStopped = true
  const end = {stopReason: 'end_turn', usage: null}
  yield {kind: 'text', index: 0, text: message}
  yield {kind: 'stop', ...end}
  return {turnId: e.turnId, index: e.index, answer: message, toolUses: [], ...end}
}

async function* onStep($, e, next) {
  const loop = loopOf(e.agentId)
  loop.working = false
  await loop.reported
  const event = await eventOf($, 'ModStep', {...loop.facts, held_since_ms: loop.heldSince})
  loop.heldSince = undefined
  const asking = clearance($, loop, event)
  const askedAt = event.held_since_ms ?? Date.now()
  let stop
  loop.isAtStep = true
  try {
    while (!(stop = await asking.next()).done) if (loop !== main) yield SIGN_OF_LIFE
  } finally {
    loop.isAtStep = false
    await asking.return()
  }
  if (stop.value === LEFT) putTurnAside($, askedAt)
  else if (stop.value) noteStoppedTurn()
  if (stop.value) return yield* endTurn(e, namingOurCommand(stop.value))

  loop.working = true
  const report = reporter($, event.session_id)
  let settle
  loop.reported = new Promise(resolve => (settle = resolve))
  let result
  try {
    result = yield* notingCalls(loop, next(e))
    loop.model = result.usage?.model ?? loop.model
    // An agent's last words still go through the client's review.
    if (loop === main) loop.working = result.toolUses.length > 0
  } finally {
    // Only what spends has to wait for this.
    settle(report(result !== undefined && result.stopReason !== null, result?.usage))
    cold.get(loop.facts.started_by)?.(loop.reported)
  }
  if (result.toolUses.length > 0) await deliverNote($, loop)
  return result
}

async function onTool($, e, next) {
  const loop = loopOf(e.agentId)
  if (SPENDING_TOOLS.includes(e.tool)) {
    // A tool starts in mid-stream, but the client shows the new limits only when the stream ends.
    await loop.reported
    const call = {...loop.facts, tool_name: e.tool, tool_use_id: e.tool_use_id}
    const event = await eventOf($, 'ModTool', call)
    const began = Date.now()
    if (await during(loop, () => cleared($, loop, event, LONGEST_TOOL_HOLD_MS))) {
      loop.heldSince ??= began
      return {deny: "ccguard: not run, as usage has reached the user's threshold. Run it later."}
    }
  }
  hasGoal ||= e.tool === 'SetGoal'
  if (DELEGATING_TOOLS.includes(e.tool)) return delegating($, loop, e, () => next(e))
  return reportingChange($, () => next(e))
}

async function delegating($, loop, call, work) {
  if (loop === main) openCalls.add(call.tool_use_id)
  try {
    return await during(loop, work)
  } finally {
    // A held agent may have been sent to the background.
    if (openCalls.delete(call.tool_use_id) && holds.size > 0) $.ui.invalidate('ui.render')
  }
}

async function onSpawn($, e, next) {
  // The client keeps a workflow's other agents back until the first one's response, and does so
  // after their step has been let go. So they wait here instead, before the gate.
  const run = e.workflow?.runId
  if (warmed.has(run)) await Promise.race([warmed.get(run), $.clock.sleep(SIBLING_DELAY_MS)])
  else if (run) warmed.set(run, new Promise(resolve => cold.set(e.tool_use_id, resolve)))

  const handDown = lineage(e)
  const result = await next(e)
  if (result.agentId) handDown(result.agentId)
  return result
}

function factsOfPrompt(e) {
  const origin = e.origin.kind
  const sent = origin === 'plugin' && e.origin.name === 'ccguard' ? takeSentFacts() : undefined
  const reports_on = origin === 'task-notification' ? reportedOrigin(e.text) : undefined
  const asks_bypass = e.text.includes(BYPASS_WORD)
  return sent ?? {origin, reports_on, command: e.command?.name, asks_bypass}
}

async function tellOfPrompt($, text, facts, joins_turn) {
  // A report names its agent in its first lines.
  return tell($, await eventOf($, 'ModPrompt', {...facts, prompt: text.slice(0, 1000), joins_turn}))
}

async function withBypass(asked, work) {
  bypassedInputs += asked
  try {
    return await work()
  } finally {
    bypassedInputs -= asked
  }
}

async function onPrompt($, e, next) {
  noteInput()
  const words = isTyped(e.origin.kind) ? wordsBehindRefusal(e.text) : undefined
  if (words !== undefined) return onCommandBehindRefusal($, e.text, words)

  const facts = factsOfPrompt(e)
  const joinsTurn = e.turnId !== undefined
  if (joinsTurn) {
    typedAhead.set(e.text, facts)
  } else {
    if (e.origin.kind === 'composer') typedAhead.clear()
    // Several reports may come for one turn.
    if (facts.reports_on && main.facts.reports_on) welcome(main.facts)
    main.facts = facts
    main.heldSince = undefined
    await startAfresh($)
  }
  const heard = await tellOfPrompt($, e.text, facts, joinsTurn)
  session.windsDown = heard?.winds_down === true
  // For the UserPromptSubmit hook, which runs next. To it a scheduled prompt looks like a typed one.
  await $.env.set('CC_GUARD_PROMPT_ORIGIN', facts.origin)
  await $.env.set('CC_GUARD_MOD', heard && session.id)
  const prompt = joinsTurn ? e : await withNote($, main, e)
  const result = await withBypass(facts.asks_bypass, () => next(prompt))
  // Over a running turn, the client shows only the last line of a refusal.
  const refusal = result.drop?.match(/^ccguard: .*(\n.+)*/m)?.[0]
  if (refusal && joinsTurn) show($, refusal)
  else if (refusal && session.command === 'ccguard') $.ui.log('Here, type /ccguard for /guard.')
  if (refusal) noteRefusal({text: e.text, command: e.command, attachments: e.attachments})
  if (result.drop === undefined) noteAdmission($, facts, joinsTurn)
  if (result.drop !== undefined && !session.turnIsRunning) await tellOfTurnEnd($)
  return result
}

function noteAdmission($, facts, joinsTurn) {
  const typed = isTyped(facts.origin)
  // An IDE's prompts come as a program's do.
  if (typed || facts.origin === 'sdk') noteGoingOnByHand($)
  if (joinsTurn && typed) makeWay()
  if (joinsTurn) welcome(facts)
}

async function startAfresh($) {
  session.id = undefined
  const {apiKeyHelper} = await $.settings.read()
  await $.env.set('CC_GUARD_KEY_HELPER', apiKeyHelper ? '1' : undefined)
  await restartServer($)
}

async function tellOfTurnEnd($) {
  main.facts = {}
  guests.clear()
  await tell($, await eventOf($, 'ModTurnEnd'))
}

async function onTurnStart($, e, next) {
  if (e.agentId !== undefined) {
    noteAgentStart(e)
    await deliverNote($, loopOf(e.agentId))
    return next(e)
  }
  session.turnIsRunning = true
  wasStopped = false
  for (const [text, facts] of typedAhead) {
    if (text !== e.text) continue
    main.facts = facts
    await tellOfPrompt($, text, facts, false)
    typedAhead.delete(text)
  }
  const sent = main.facts.origin === undefined && takeSentFacts()
  if (sent) await tellOfPrompt($, e.text, (main.facts = sent), false)
  return next(e)
}

async function onTurnComplete($, e, next) {
  await loopOf(e.agentId).reported
  if (e.agentId === undefined) {
    main.working = session.turnIsRunning = false
    await tellOfTurnEnd($)
  } else {
    noteAgentEnd(e)
    await makeWayForReport($, e.agentId)
  }
  return next(e)
}

async function stopHooksAskModel($) {
  const groups = (await $.settings.read()).hooks?.Stop ?? []
  return hasGoal || groups.some(group => group.hooks.some(hook => MODEL_HOOKS.includes(hook.type)))
}

async function onStop($, e, next) {
  // A blocking hook would only bring the stopped turn back to the gate.
  if (wasStopped) return {}
  // A hook that asks the model, as `/goal` does, makes the turn's next request.
  const asksModel = await stopHooksAskModel($)
  if (asksModel) {
    await main.reported
    const stop = await cleared($, main, await eventOf($, 'ModStep', main.facts))
    if (stop) {
      show($, stop)
      noteStoppedTurn()
      return {preventContinuation: true}
    }
  }
  main.working = asksModel
  const result = await next(e).finally(() => (main.working = false))
  // With background work under way, the client puts off its look at the goal.
  hasGoal &&= result.block !== undefined || e.background_tasks?.length > 0
  return result
}

async function onCommand($, e, next) {
  noteInput()
  if (e.command === session.command) return onGuardCommand($, e.args)
  const asks_bypass = e.args.includes(BYPASS_WORD)
  const joins_turn = session.turnIsRunning
  const command = {command: e.command, prompt: e.args.slice(0, 1000), joins_turn}
  const stop = await cleared($, main, await eventOf($, 'ModCommand', {...command, asks_bypass}))
  if (stop) {
    noteRefusal({text: `/${e.command} ${e.args}`.trim(), command: {name: e.command, args: e.args}})
    return {text: namingOurCommand(withoutName(stop)), isTextDisplayOnly: true}
  }
  hasGoal ||= e.command === 'goal' && e.args !== ''
  const result = await withBypass(asks_bypass, () => reportingChange($, () => next(e)))
  if (asks_bypass && !session.turnIsRunning && !main.facts.origin) await tellOfTurnEnd($)
  return result
}

// A compaction's request is no step.
async function onCompaction($, e, next) {
  const loop = loopOf(e.agentId)
  await loop.reported
  const event = await eventOf($, 'ModCompaction', {...loop.facts, trigger: e.trigger})
  const stop = await during(loop, () => cleared($, loop, event))
  if (stop) return {skip: stop}
  const report = reporter($, event.session_id)
  loop.compacting = true
  const result = await next(e).finally(() => (loop.compacting = false))
  await report(result.skip === undefined, result.usage && {model: loop.model, ...result.usage})
  return result
}

// What a loop asks while it works on a paid response belongs to that response.
async function onFetch($, e, next) {
  if (next.origin.plugin !== 'engine') return next(e)
  const loop = loopOf(e.init?.headers?.['x-claude-code-agent-id'])
  const bodyHas = (words, longest) => e.init?.body?.length < longest && e.init.body.includes(words)
  // The client's check of its quota is how a new session learns whose limits it has.
  if (bodyHas('"quota"', LONGEST_QUOTA_BODY)) return next(e)
  const isNaming = bodyHas(NAMING_REQUEST, LONGEST_NAMING_BODY)
  if ((loop.working || loop.compacting) && !isNaming) return next(e)

  await loop.reported
  const event = await eventOf($, 'ModSideRequest', {...loop.facts, asks_bypass: bypassedInputs > 0})
  const {action, message} = await ask($, event)
  if (action !== 'stop') return next(e)
  // Not a denial, which the client takes for a bad login.
  const text = JSON.stringify({type: 'error', error: {type: 'invalid_request_error', message}})
  return {value: {status: 400, ok: false, headers: {'content-type': 'application/json'}, text}}
}

// While the mod runs, our tool hooks would pass everything, and take 3 ms a tool call to do it.
async function onSettings($, e, next) {
  const read = await next(e)
  const hooks = read.value?.hooks
  if (next.origin.plugin !== 'engine' || e.source !== undefined || !hooks) return read
  const isOurs = hook => hook.command === CCGUARD && hook.args?.join(' ') === 'gate --tool'
  const without = group => ({...group, hooks: group.hooks.filter(hook => !isOurs(hook))})
  const kept = Object.entries(hooks).map(([event, groups]) => [
    event,
    groups.map(without).filter(group => group.hooks.length > 0),
  ])
  return {...read, value: {...read.value, hooks: Object.fromEntries(kept)}}
}

export function register(on) {
  on('session.start', async ($, e, next) => {
    watchServer($)
    await startAfresh($)
    const entrypoint = (await $.env.get('CLAUDE_CODE_ENTRYPOINT')) ?? ''
    // Nobody types into a program's session, and its stream would gain a line.
    if (!entrypoint.startsWith('sdk-')) await registerCommand($)
    // The first clients with mods refuse a hook that is added here, and go on without it.
    // `claude -p` makes no side request, and listening adds over a millisecond to every request.
    if (entrypoint !== 'sdk-cli') on('http.fetch', {url: /\/v1\/messages(\?|$)/}, onFetch)
    if (entrypoint === 'cli') {
      // This is `prompt.change`. A client that lacks it would refuse a mod that names it.
      on('prompt.*', {origin: {kind: 'clear'}}, onBoxEmptied)
    }
    return next(e)
  })
  on('session.end', async ($, e, next) => {
    session.id = undefined
    hasGoal = false
    forgetConversation($)
    await $.env.set('CC_GUARD_MOD', undefined)
    return next(e)
  })
  on('settings.read', onSettings)
  on('prompt.submit', onPrompt)
  on('command.run', onCommand)
  on('turn.start', onTurnStart)
  on('turn.step', onStep)
  on('turn.complete', onTurnComplete)
  on('classic.Stop', onStop)
  on('agent.spawn', onSpawn)
  on('tool.call', {tool: WATCHED_TOOLS}, onTool)
  on('session.compact', onCompaction)
  on('ui.render', {component: 'Spinner'}, onSpinner)
}
