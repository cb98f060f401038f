gatehouse_program(gatehouse-pre-commit SOURCES pre_commit.cpp USES entry checks)
gatehouse_program(gatehouse-commit-msg SOURCES commit_msg.cpp USES entry message_checks)
gatehouse_program(gatehouse-pre-push SOURCES pre_push.cpp USES entry checks)
gatehouse_program(gatehouse-agent-hook SOURCES agent_hook.cpp USES entry agents)
