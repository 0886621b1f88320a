add_layer(task_system
  SOURCES child.cpp commits.cpp freezes.cpp git.cpp ledger.cpp log.cpp ownership.cpp place.cpp
          real_workshop.cpp signals.cpp watchdog.cpp worker.cpp
  LINKS task_core task_notify guard_hook)
