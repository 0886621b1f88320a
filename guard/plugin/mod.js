// The ccguard mod. It only forwards: every rule is in the ccguard program.
// `ccguard install` writes this file, and `ccguard uninstall` removes it.
import {CCGUARD, ask, gate, restartServer, sendReport, tell, watchServer} from './program.js'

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
const SHUTDOWN_MS = 3000
const MOST_KILLS = 3
const SIBLING_DELAY_MS = 5000
// An empty piece of a response: it tells the client that an agent is alive, and leaves no trace.
const SIGN_OF_LIFE = {kind: 'text', index: 0, text: ''}

// The main loop, or an agent.
function newLoop(facts) {
  return {
    facts, // What the gate is told of it.
    working: false, // A request of its own is in flight, or it is carrying out the response.
    waits: 0, // For agents, or for the gate before a tool.
    reported: undefined, // Settles when its latest response has been reported.
    compacting: false,
    heldSince: undefined, // Of a tool that was refused. The next request goes on with its hold.
  }
}

const main = newLoop({})
const agents = new Map()
// For each workflow run: settles when a first response has been reported. `cold` has the means.
const warmed = new Map()
const cold = new Map()
// The prompts that came over a running turn, and may get a turn of their own.
const typedAhead = new Map()
let turnIsRunning = false
let wasStopped = false
let hasGoal = false
let sessionId
let bypassedInputs = 0
let holds = 0

function loopOf(agentId) {
  if (agentId === undefined) return main
  if (!agents.has(agentId)) agents.set(agentId, newLoop({agent_id: agentId}))
  return agents.get(agentId)
}

function hasWorkInHand() {
  return [main, ...agents.values()].some(loop => loop.compacting || (loop.working && !loop.waits))
}

async function during(loop, work) {
  loop.waits++
  try {
    return await work()
  } finally {
    loop.waits--
  }
}

// For where the client puts the mod's name in front.
function withoutName(message) {
  return message.replace(/^ccguard: /, '')
}

function show($, message) {
  $.ui.log(withoutName(message).replaceAll('\n', ' '))
}

async function eventOf($, name, facts) {
  return {hook_event_name: name, session_id: (sessionId ??= await $.session.id()), ...facts}
}

// Asks until the gate lets go, and yields now and then while it holds. Gives the message of a stop.
async function* clearance($, loop, event) {
  const reply = await ask($, event)
  if (reply.action === 'pass') return undefined
  // The client goes on running a mod that has been removed.
  if (!(await $.fs.exists(`${$.plugin.root}/hooks/mod.js`))) return undefined
  if (reply.action === 'stop') return reply.message

  const isNews = holds++ === 0 || loop === main
  try {
    let heldSince = event.held_since_ms
    for (let began = heldSince ?? Date.now(), kills = 0; kills < MOST_KILLS; heldSince = began) {
      const question = {...event, work_in_hand: hasWorkInHand(), held_since_ms: heldSince}
      let outcome
      for await (const {action, message} of gate($, question)) {
        if (action === 'stop') return message
        if (message && (isNews || action === 'end_run')) show($, message)
        if (action === 'killed' || (action === 'wind_up' && !hasWorkInHand())) outcome = action
        if (outcome) break
        yield
      }
      if (!outcome) return undefined
      // A client that is ending kills its children first, and would still send the request.
      if (outcome === 'killed') await $.clock.sleep(SHUTDOWN_MS).then(() => kills++)
    }
  } finally {
    holds--
  }
}

// The same, where there is nobody to yield to.
async function cleared($, loop, event, patienceMs = Infinity) {
  const began = Date.now()
  const asking = clearance($, loop, event)
  for (;;) {
    const {done, value} = await asking.next()
    if (done) return value
    if (Date.now() - began > patienceMs) return (await asking.return('The hold is too long.')).value
  }
}

// Call it before a request, and what it gives after the response.
function reporter($, session_id) {
  const requested_at_ms = Date.now()
  return async responded => {
    const {rateLimits} = await $.session.usage().catch(() => ({}))
    if (!rateLimits) return
    // A failed request brings nothing new, unless it has met the wall.
    if (!responded && !rateLimits.some(limit => limit.percentUsed >= 100)) return
    const windows = rateLimits.map(limit => [
      limit.kind,
      {used_percentage: limit.percentUsed, resets_at: Date.parse(limit.resetsAt) / 1000},
    ])
    await sendReport($, {session_id, requested_at_ms, rate_limits: Object.fromEntries(windows)})
  }
}

// For work that may or may not make a request. Only limits that have changed show that it did.
async function reportingChange($, work) {
  const limits = async () => JSON.stringify((await $.session.usage().catch(() => ({}))).rateLimits)
  const report = reporter($, (sessionId ??= await $.session.id()))
  const before = await limits()
  const result = await work()
  if ((await limits()) !== before) await report(true)
  return result
}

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
  let stop
  try {
    while (!(stop = await asking.next()).done) if (loop !== main) yield SIGN_OF_LIFE
  } finally {
    await asking.return()
  }
  if (stop.value) return yield* endTurn(e, stop.value)

  loop.working = true
  const report = reporter($, event.session_id)
  let settle
  loop.reported = new Promise(resolve => (settle = resolve))
  let responded = false
  try {
    const result = yield* next(e)
    responded = result.stopReason !== null
    // An agent's last words still go through the client's review.
    if (loop === main) loop.working = result.toolUses.length > 0
    return result
  } finally {
    // Only what spends has to wait for this.
    settle(report(responded))
    cold.get(loop.facts.started_by)?.(loop.reported)
  }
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
  if (DELEGATING_TOOLS.includes(e.tool)) return during(loop, () => next(e))
  return reportingChange($, () => next(e))
}

async function onSpawn($, e, next) {
  // The client keeps a workflow's other agents back until the first one's response, and does so
  // after their step has been let go. So they wait here instead, before the gate.
  const run = e.workflow?.runId
  if (warmed.has(run)) await Promise.race([warmed.get(run), $.clock.sleep(SIBLING_DELAY_MS)])
  else if (run) warmed.set(run, new Promise(resolve => cold.set(e.tool_use_id, resolve)))

  const {asks_bypass} = loopOf(e.parentAgentId).facts
  const result = await next(e)
  // A resumed agent may name the call that first started it.
  const started_by = e.resume ? undefined : e.tool_use_id
  if (result.agentId) Object.assign(loopOf(result.agentId).facts, {started_by, asks_bypass})
  return result
}

function factsOfPrompt(e) {
  return {origin: e.origin.kind, command: e.command?.name, asks_bypass: e.text.includes(BYPASS_WORD)}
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
  const facts = factsOfPrompt(e)
  const joinsTurn = e.turnId !== undefined
  if (joinsTurn) {
    typedAhead.set(e.text, facts)
  } else {
    if (e.origin.kind === 'composer') typedAhead.clear()
    main.facts = facts
    main.heldSince = undefined
    await startAfresh($)
  }
  const heard = await tellOfPrompt($, e.text, facts, joinsTurn)
  // For the UserPromptSubmit hook, which runs next. To it a scheduled prompt looks like a typed one.
  await $.env.set('CC_GUARD_PROMPT_ORIGIN', e.origin.kind)
  await $.env.set('CC_GUARD_MOD', heard && sessionId)
  const result = await withBypass(facts.asks_bypass, () => next(e))
  // Over a running turn, the client shows only the last line of a refusal.
  const refusal = result.drop?.match(/^ccguard: .*(\n.+)*/m)?.[0]
  if (refusal && joinsTurn) show($, refusal)
  if (result.drop !== undefined && !turnIsRunning) await tellOfTurnEnd($)
  return result
}

async function startAfresh($) {
  sessionId = undefined
  const {apiKeyHelper} = await $.settings.read()
  await $.env.set('CC_GUARD_KEY_HELPER', apiKeyHelper ? '1' : undefined)
  await restartServer($)
}

async function tellOfTurnEnd($) {
  main.facts = {}
  await tell($, await eventOf($, 'ModTurnEnd'))
}

async function onTurnStart($, e, next) {
  if (e.agentId !== undefined) return next(e)
  turnIsRunning = true
  wasStopped = false
  for (const [text, facts] of typedAhead) {
    if (text !== e.text) continue
    main.facts = facts
    await tellOfPrompt($, text, facts, false)
    typedAhead.delete(text)
  }
  return next(e)
}

async function onTurnComplete($, e, next) {
  await loopOf(e.agentId).reported
  if (e.agentId === undefined) {
    main.working = turnIsRunning = false
    await tellOfTurnEnd($)
  } else {
    loopOf(e.agentId).working = false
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
  const asks_bypass = e.args.includes(BYPASS_WORD)
  const command = {command: e.command, prompt: e.args.slice(0, 1000), joins_turn: turnIsRunning}
  const stop = await cleared($, main, await eventOf($, 'ModCommand', {...command, asks_bypass}))
  if (stop) return {text: withoutName(stop), isTextDisplayOnly: true}
  hasGoal ||= e.command === 'goal' && e.args !== ''
  const result = await withBypass(asks_bypass, () => reportingChange($, () => next(e)))
  if (asks_bypass && !turnIsRunning && !main.facts.origin) await tellOfTurnEnd($)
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
  await report(result.skip === undefined)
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
  const event = await eventOf($, 'ModSideRequest', {asks_bypass: bypassedInputs > 0})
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
    // `claude -p` makes no side request, and listening adds over a millisecond to every request.
    if ((await $.env.get('CLAUDE_CODE_ENTRYPOINT')) !== 'sdk-cli') {
      on('http.fetch', {url: /\/v1\/messages(\?|$)/}, onFetch)
    }
    return next(e)
  })
  on('session.end', async ($, e, next) => {
    sessionId = undefined
    hasGoal = false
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
}
