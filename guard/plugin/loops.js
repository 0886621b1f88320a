// The main loop and the agents, and where the work of each has come from.
import {shortened} from './session.js'

const LONGEST_AGENT_NAME = 40
const MOST_REMEMBERED_CALLS = 5000

export function newLoop(facts) {
  return {
    facts, // What the gate is told of it.
    working: false, // A request of its own is in flight, or it is carrying out the response.
    waits: 0, // For agents, or for the gate before a tool.
    reported: undefined, // Settles when its latest response has been reported.
    model: undefined, // Of that response.
    compacting: false,
    isAtStep: false, // It is asking the gate for a request of its turn.
    heldSince: undefined, // Of a tool that was refused. The next request goes on with its hold.
    mainCall: undefined, // The main loop's call that an agent descends from.
    note: undefined, // A wind-down note that is still to be delivered.
    onPause: undefined, // For work that waits outside any turn: shows the label of its hold.
  }
}

export const main = newLoop({})
const agents = new Map()
// The main loop's calls of agents and skills that have not returned.
export const openCalls = new Set()
// For each call of a tool, what a report of its end reports on.
const callOrigins = new Map()
// The agents that have not finished, by their prompts.
const unfinished = new Map()

export function loopOf(agentId) {
  if (agentId === undefined) return main
  // A skill's fork is never spawned.
  if (!agents.has(agentId)) {
    agents.set(agentId, newLoop({agent_id: agentId, origin: main.facts.origin}))
  }
  return agents.get(agentId)
}

export function hasWorkInHand() {
  return [main, ...agents.values()].some(loop => loop.compacting || (loop.working && !loop.waits))
}

// Whether the running turn cannot go on without this loop.
export function isAwaited(loop) {
  return loop === main || openCalls.has(loop.mainCall)
}

export async function during(loop, work) {
  loop.waits++
  try {
    return await work()
  } finally {
    loop.waits--
  }
}

// Call it before the spawn, and what it gives with the new agent's id.
export function lineage(spawn) {
  const parent = loopOf(spawn.parentAgentId)
  const {asks_bypass, origin, agent_type} = parent.facts
  const facts = {
    asks_bypass,
    origin,
    agent_type: spawn.workflow ? 'workflow-subagent' : agent_type,
    agent_name: shortened(spawn.name || spawn.description || '', LONGEST_AGENT_NAME) || undefined,
    // A resumed agent may name the call that first started it.
    started_by: spawn.resume ? undefined : spawn.tool_use_id,
  }
  return agentId => {
    const loop = loopOf(agentId)
    Object.assign(loop.facts, facts)
    loop.mainCall = parent === main ? facts.started_by : parent.mainCall
  }
}

// A workflow's agent that has stalled starts again under a new id, and is not spawned again.
export function noteAgentStart({agentId, text}) {
  const isNew = !agents.has(agentId)
  const loop = loopOf(agentId)
  const earlier = unfinished.get(text)?.facts
  if (isNew && earlier?.agent_type) loop.facts = {...earlier, agent_id: agentId}
  unfinished.set(text, loop)
}

export function noteAgentEnd({agentId, isAborted}) {
  const loop = loopOf(agentId)
  loop.working = false
  if (isAborted) return
  for (const [text, each] of unfinished) if (each === loop) unfinished.delete(text)
}

export function originOfWork(loop) {
  return loop.facts.agent_type ? 'workflow' : loop.facts.origin
}

// Any tool may go on in the background, and end with a report.
export async function* notingCalls(loop, response) {
  try {
    for (;;) {
      const {done, value} = await response.next()
      if (done) return value
      if (value.kind === 'tool') noteCall(value.id, value.name, loop)
      yield value
    }
  } finally {
    await response.return()
  }
}

function noteCall(id, tool, loop) {
  callOrigins.set(id, tool === 'Workflow' ? 'workflow' : originOfWork(loop))
  if (callOrigins.size > MOST_REMEMBERED_CALLS) callOrigins.delete(callOrigins.keys().next().value)
}

// A report names its task and the call that started it, before any text of the agent's own.
export function reportedOrigin(report) {
  const [opening] = report.split('<status>', 1)
  const agent = agents.get(opening.match(/<task-id>([^<]*)/)?.[1])
  return agent ? originOfWork(agent) : callOrigins.get(opening.match(/<tool-use-id>([^<]*)/)?.[1])
}
