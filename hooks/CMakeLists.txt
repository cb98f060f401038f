gatehouse_library(hooks LAYER hooks FOLDER . USES entry checks)
gatehouse_launcher(gatehouse-pre-commit)
gatehouse_launcher(gatehouse-pre-push)

# These two hold only the code that they need, so that they start sooner.
gatehouse_program(gatehouse-commit-msg SOURCES commit_msg_main.cpp USES entry message_checks)
gatehouse_program(gatehouse-agent-hook SOURCES agent_hook_main.cpp USES entry agents)
