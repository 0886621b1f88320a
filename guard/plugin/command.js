// `/guard`: the program's commands for this session alone.
import {awaitsPerson, cancelWaiting, refusedText, sendLater} from './later.js'
import {runCommand} from './program.js'
import {session, sessionId, show} from './session.js'

const GUARD_WORDS = '[status | snooze [DURATION | +POINTS] | later | cancel | resume]'
const HOW_TO_GO_ON = 'To go on, send your prompt, or type /guard later.'
const REFILL_MS = 300

export async function registerCommand($) {
  const description = 'Show usage, or lift ccguard for this session'
  for (const name of ['guard', 'ccguard']) {
    try {
      await $.command.register({name, description, argumentHint: GUARD_WORDS, immediate: true})
      session.command = name
      return
    } catch {
      // The name is taken.
    }
  }
}

async function answerTo($, words) {
  const [word = 'status', ...operands] = words.split(/\s+/).filter(Boolean)
  const fits = operands.length <= (word === 'snooze' ? 1 : 0) && !operands[0]?.startsWith('-')
  if (fits && word === 'later') return sendLater($)
  if (fits && word === 'cancel') return cancelWaiting($)
  if (!fits || !['status', 'snooze', 'resume'].includes(word)) return `Usage: /guard ${GUARD_WORDS}`
  const isLeftToPerson = word === 'snooze' && awaitsPerson()
  const {text, exitCode} = await runCommand($, [word, ...operands], await sessionId($))
  return isLeftToPerson && exitCode === 0 ? `${text}\n${HOW_TO_GO_ON}` : text
}

// A command that answers with text is echoed in every later request, and waits for the turn's end.
export async function onGuardCommand($, words) {
  show($, await answerTo($, words))
  return {}
}

// A refused prompt is back in the input box, so the command that the refusal names lands behind it.
export function wordsBehindRefusal(text) {
  const refused = refusedText()
  if (!refused || !text.startsWith(refused)) return undefined
  return text.slice(refused.length).match(/^\s*\/(?:cc)?guard((?: +\S+){0,2})\s*$/)?.[1]
}

export async function onCommandBehindRefusal($, line, words) {
  const text = words.trim() === 'later' ? '' : refusedText()
  await onGuardCommand($, words)
  // The client puts a dropped line back into the box.
  $.clock.after(REFILL_MS, async () => {
    if ((await $.prompt.read()).text === line) await $.prompt.fill({text})
  })
  return {drop: `it ended in /${session.command}${words}, which was run instead`}
}
