// The tool calls of a response, between their hooks, in the main loop or in an agent.
#include "sim/world/client.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

/// Nothing if the call goes on.
std::optional<ToolEnd> cut_short_by(const HookResult& hook) {
  if (hook.end == HookEnd::client_gone) return ToolEnd::client_gone;
  if (hook.end == HookEnd::escaped) return ToolEnd::escaped;
  if (hook.end == HookEnd::stalled) return ToolEnd::stalled;
  return hook.stops ? std::optional{ToolEnd::stopped} : std::nullopt;
}

Task<> run_command(Client& client, Duration length, Launch launch) {
  client.world.credit(launch.planned, {.commands = 1});
  co_await take_time(client, length);
}

}  // namespace

/// The calls of one response.
class ToolBatch {
 public:
  ToolBatch(Client& client, Actor& actor) : client_{client}, actor_{actor} {}

  Task<ToolEnd> run(std::span<ToolCall> calls) {
    Scheduler& scheduler = client_.world.scheduler;
    for (ToolCall& tool : calls) {
      if (tool.is_done) continue;
      while (!tool.runs_beside && open_ > 0) co_await scheduler.wait(call_ended_);
      ++open_;
      if (tool.runs_beside) {
        ++client_.tools_running;
        scheduler.spawn(start_beside(tool));
      } else {
        co_await see_through(tool);
      }
    }
    while (open_ > 0) co_await scheduler.wait(call_ended_);
    if (end_ == ToolEnd::goes_on) co_await ask(Hook::after_batch, Tool::command, last_use_);
    co_return end_;
  }

 private:
  Task<HookResult> ask(Hook hook, Tool tool, int use) {
    const GateCall call{.hook = hook, .bypass = mentions_bypass_, .tool = tool, .tool_use = use};
    const HookResult result = co_await ask_gate(client_, actor_, call);
    end_ = cut_short_by(result).value_or(end_);
    co_return result;
  }

  /// The call counts as work in hand while it waits for the scheduler.
  Task<> start_beside(ToolCall& tool) {
    finish_work(client_, client_.tools_running);
    co_await see_through(tool);
    client_.world.scheduler.notify(call_ended_);
  }

  Task<> see_through(ToolCall& tool) {
    // A stop takes effect after the batch.
    bool ran = false;
    if (end_ == ToolEnd::goes_on || end_ == ToolEnd::stopped) ran = co_await call(tool);
    // What is queued behind an agent is not due before that agent has ended.
    agent_never_ended_ |= ran && tool.tool == Tool::agent && tool.runs_beside && client_.exit_code;
    const bool is_due =
        !tool.invalid && !spends(tool.tool) && end_ != ToolEnd::escaped && !agent_never_ended_;
    if (is_due && !ran && has_mod(client_)) {
      client_.world.witness->on_dropped_tool(name_of(tool.tool));
    }
    --open_;
  }

  /// True if the tool ran.
  Task<bool> call(ToolCall& tool) {
    if (tool.invalid) {
      client_.world.note(actor_.name, "a tool call fails validation");
      tool.is_done = true;
      actor_.gated = false;
      co_return false;
    }
    const int use = last_use_ = ++client_.tool_uses;
    if (spends(tool.tool)) {
      const HookResult mod = co_await ask(Hook::mod_tool, tool.tool, use);
      client_.world.probes.hit("spending_tool_refused", mod.refuses);
      if (mod.refuses || mod.end != HookEnd::replied) co_return false;
    }
    const HookResult before = co_await ask(Hook::before_tool, tool.tool, use);
    const auto cut = cut_short_by(before);
    // After a denial alone the model gives the call up. `continue: false` alone lets the tool run.
    tool.is_done = !cut;
    if (before.refuses || (cut && cut != ToolEnd::stopped)) co_return false;
    tool.is_done = true;
    co_await tool.run({use, actor_.saw_bypass_word, actor_.passes_bypass_on,
                       tool.is_repeat ? std::nullopt : actor_.planned,
                       actor_.id.agent == 0 ? Lineage{actor_.author} : actor_.lineage});
    if (actor_.was_interrupted) {
      end_ = ToolEnd::escaped;
    } else if (!cut) {
      co_await ask(tool.fails ? Hook::after_failure : Hook::after_tool, tool.tool, use);
    }
    co_return true;
  }

  Client& client_;
  Actor& actor_;
  // Now and then a tool's input mentions the bypass word, which must mean nothing.
  bool mentions_bypass_ = client_.random.percent(5);
  int last_use_ = 0;
  int open_ = 0;
  bool agent_never_ended_ = false;
  Signal call_ended_;
  ToolEnd end_ = ToolEnd::goes_on;
};

Task<ToolEnd> call_tools(Client& client, Actor& actor, std::span<ToolCall> calls) {
  ToolBatch batch{client, actor};
  co_return co_await batch.run(calls);
}

Task<> take_time(Client& client, Duration length) {
  ++client.world.measures.file_changes;
  ++client.tools_running;
  co_await client.world.scheduler.sleep(length);
  finish_work(client, client.tools_running);
}

ToolCall command(Client& client, Duration length, bool fails) {
  return {.run = [&client, length](Launch launch) { return run_command(client, length, launch); },
          .fails = fails};
}

}  // namespace ccsim
