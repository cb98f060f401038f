gatehouse_library(hooks LAYER hooks FOLDER . USES entry agents checks)
gatehouse_launcher(gatehouse-pre-commit)
gatehouse_launcher(gatehouse-pre-push)
gatehouse_launcher(gatehouse-agent-hook)

# This one holds only the code that it needs, so that it starts sooner.
gatehouse_program(gatehouse-commit-msg SOURCES commit_msg_main.cpp USES entry message_checks)
