// Carries the program's wind-down note to the model. The gate gives it as it lets a request go,
// whose messages the client has fixed by then. So it goes with the results of that request's tools.
import {ask} from './program.js'
import {currentLimits} from './reports.js'
import {eventOf} from './session.js'

export async function keepNote($, loop, text) {
  const resets = ((await currentLimits($)) ?? []).map(limit => Date.parse(limit.resetsAt))
  loop.note = {text, until: Math.min(...resets.filter(at => at > Date.now()))}
}

// Call it after a response that has called tools. A note cannot be taken back, and one that came
// after the stop or the reset would end work that has room again.
export async function deliverNote($, loop) {
  await loop.reported
  if ((await ask($, await eventOf($, 'ModStep', loop.facts))).action !== 'pass') return
  const {note} = loop
  loop.note = undefined
  if (!note || note.until <= Date.now()) return
  const message = {type: 'user', content: [{type: 'text', text: note.text}]}
  await $.session.append({message, agentId: loop.facts.agent_id}).catch(() => {})
}
