#pragma once

#include "git/repository.hpp"

namespace gatehouse::setup {

// Installing into git's own hooks folder. A hook that is there already moves to hooks.kept beside it. There
// it has the same name, depth and neighbours, so a script that looks at $0 or is a relative link still works.

/// Not if the folder is a link, perhaps to tracked files, or if other hooks are links to one that would move.
bool can_wire_own_folder(const fs::path& hooks);
Strings wire_own_folder(const fs::path& hooks, const fs::path& programs);
Strings unwire_own_folder(const fs::path& hooks);

/// The watching hooks, and a script that lefthook or pre-commit has renamed, as to pre-commit.old.
void remove_spare_scripts(const fs::path& hooks);

}  // namespace gatehouse::setup
