// Perch's plugin for one launch of OpenCode. It passes events to the session's keeper, and makes the calls that come back.
// Each message is one line of JSON.
import { connect } from "node:net"
import { createInterface } from "node:readline"
import { createEffect, createRoot } from "solid-js"

const forwarded = [
  "session.created", "session.updated", "session.deleted", "session.status", "session.error", "message.updated", "message.part.updated",
  "permission.asked", "permission.replied", "question.asked", "question.replied", "question.rejected",
]
const resumesWithin = 10_000
const strict = { throwOnError: true }

async function tui(api, options) {
  const socket = connect(options.socket).on("error", () => {}) // OpenCode works on without Perch
  socket.unref()
  const write = (type, properties) => socket.write(JSON.stringify({ type, properties }) + "\n")

  // A view has to be looked up, and the events that follow it must not overtake it.
  let last = Promise.resolve()
  const inOrder = (step) => (last = last.then(step).catch(() => {}))

  const getSession = async (sessionID) => (await api.client.session.get({ sessionID }, strict)).data
  const replayed = new Set()
  let shown
  let resuming = options.resumes
  async function show(sessionID) {
    let info = sessionID && (await getSession(sessionID))
    while (info?.parentID) info = await getSession(info.parentID)
    if (info && !replayed.has(info.id)) {
      replayed.add(info.id)
      write("session.updated", { sessionID: info.id, info })
      for (const message of (await api.client.session.messages({ sessionID: info.id })).data ?? []) {
        write("message.updated", { sessionID: info.id, info: message.info, past: true, window: windowOf(message.info) })
        for (const part of message.parts) write("message.part.updated", { sessionID: info.id, part, past: true })
      }
    }
    shown = info?.id
    resuming = false
    write("perch.shown", { sessionID: shown })
  }
  const windowOf = (message) => api.state.provider.find((p) => p.id === message?.providerID)?.models[message.modelID]?.limit?.context

  api.lifecycle.onDispose(createRoot((dispose) => {
    createEffect(() => {
      const route = api.route.current
      const sessionID = route.params?.sessionID
      if (!api.state.ready) return
      if (route.name === "session" || (route.name === "home" && !resuming)) inOrder(() => show(sessionID))
      // A resume may pass through the home screen, where a prompt would begin another conversation. It stays there if it finds none.
      else if (route.name === "home") setTimeout(() => inOrder(() => api.route.current.name === "home" && show()), resumesWithin)
    })
    createEffect(() => {
      const open = api.ui.dialog.open
      inOrder(() => write("perch.dialog", { open }))
    })
    return dispose
  }))
  api.lifecycle.onDispose(() => socket.end())

  const running = new Set() // a running tool is updated for each piece of its output
  for (const type of forwarded) {
    api.event.on(type, ({ properties }) => {
      const { part, info } = properties
      if (part?.state?.status === "running" && running.has(part.id)) return
      if (part?.state?.status === "running") running.add(part.id)
      else running.delete(part?.id)
      inOrder(() => write(type, { ...properties, window: windowOf(info) }))
    })
  }

  const calls = {
    permission: ({ requestID, reply, message }) => api.client.permission.reply({ requestID, reply, message }, strict),
    answer: ({ requestID, answers }) => api.client.question.reply({ requestID, answers }, strict),
    dismiss: ({ requestID }) => api.client.question.reject({ requestID }, strict),
    async prompt({ sessionID, text, briefing }) {
      const info = sessionID ? await getSession(sessionID) : (await api.client.session.create({}, strict)).data
      if (!sessionID) {
        api.route.navigate("session", { sessionID: info.id })
        await inOrder(() => shown === info.id || show(info.id))
      }
      // Left to itself, OpenCode would answer as its default agent, which may edit where the user had chosen to plan.
      const [providerID, ...name] = info.model ? [info.model.providerID, info.model.id] : (options.model ?? "").split("/")
      await api.client.session.promptAsync({
        sessionID: info.id,
        agent: info.agent ?? options.agent,
        model: providerID ? { providerID, modelID: name.join("/") } : undefined,
        variant: info.model?.variant,
        parts: [...(briefing ? [{ type: "text", text: briefing, synthetic: true }] : []), { type: "text", text }],
      }, strict)
    },
  }
  createInterface({ input: socket }).on("error", () => {}).on("line", async (line) => {
    const call = JSON.parse(line)
    try {
      await calls[call.method](call)
      inOrder(() => write("perch.result", { call: call.serial }))
    } catch (error) {
      inOrder(() => write("perch.result", { call: call.serial, failure: String(error?.data?.message ?? error?.message ?? error) || "it failed" }))
    }
  })
}

export default { id: "perch", tui }
