#pragma once

#include "engine/text/text_rule.hpp"
#include "settings/headers.hpp"

namespace gatehouse {

/// `read` gives the text of a file that the settings name. Throws Blocked if such a text has no words.
TextCheck headers_check(const HeadersSettings& settings,
                        const std::function<std::string(const std::string& path)>& read);

}  // namespace gatehouse
