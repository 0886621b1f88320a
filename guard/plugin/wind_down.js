// Carries the program's wind-down note to the model. The gate gives it as it lets a request go, but
// the client has fixed that request's messages by then. So the gate is also asked ahead of time.
import {ask} from './program.js'
import {currentLimits} from './reports.js'
import {eventOf, session} from './session.js'

export async function keepNote($, loop, text) {
  const resets = ((await currentLimits($)) ?? []).map(limit => Date.parse(limit.resetsAt))
  loop.note = {text, until: Math.min(...resets.filter(at => at > Date.now()))}
}

// Call it when the loop is sure to make another request. A note cannot be taken back, and one that
// came after the stop or the reset would end work that has room again.
async function takeNote($, loop) {
  if (!session.windsDown && !loop.note) return undefined
  await loop.reported
  const reply = await ask($, await eventOf($, 'ModStep', loop.facts))
  if (reply.action !== 'pass') return undefined
  if (reply.message) await keepNote($, loop, reply.message)
  const {note} = loop
  loop.note = undefined
  return note?.until > Date.now() ? note.text : undefined
}

// At an agent's start, and after a response that has called tools.
export async function deliverNote($, loop) {
  const text = await takeNote($, loop)
  if (!text) return
  const message = {type: 'user', content: [{type: 'text', text}]}
  await $.session.append({message, agentId: loop.facts.agent_id}).catch(() => {})
}

// A row that is appended as a turn starts misses its first request.
export async function withNote($, loop, prompt) {
  const text = await takeNote($, loop)
  return text ? {...prompt, context: [...(prompt.context ?? []), text]} : prompt
}
