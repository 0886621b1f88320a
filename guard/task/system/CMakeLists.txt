add_layer(task_system
  SOURCES branch.cpp budget.cpp checkout_update.cpp desk.cpp desk_note.cpp desk_steps.cpp
          file_moves.cpp freezes.cpp git.cpp guard_link.cpp hand_work.cpp history.cpp inbox.cpp
          keeper.cpp ledger.cpp loans.cpp local_servers.cpp log.cpp loose_files.cpp place.cpp
          real_workshop.cpp recipe.cpp relocation.cpp signals.cpp stand_in.cpp supervisor.cpp
          terminal.cpp worktree.cpp
  LINKS task_core task_notify guard_hook)

add_tests(keeper_test SOURCES keeper.cpp keeper_test.cpp LINKS guard_host sim_process)
