#include "base/shared_library.hpp"

#include <dlfcn.h>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/own_path.hpp"
#include "base/text.hpp"

namespace gatehouse {

std::string bundled_library(std::string_view file) {
  std::array<char, PATH_MAX> own{};
  return bundled_libraries_folder(find_own_path(own) ? fs::path(own.data()).parent_path() : "/usr/bin") /
         file;
}

SharedLibrary::SharedLibrary(std::initializer_list<const char*> files, std::string remedy)
    : remedy_(std::move(remedy)) {
  for (const char* file : files) {
    handle_ = handle_ != nullptr ? handle_ : ::dlopen(file, RTLD_LAZY | RTLD_LOCAL);
  }
  require(handle_);
}

void* SharedLibrary::address_of(const char* name) const {
  return ::dlsym(handle_, name);
}

void* SharedLibrary::require(void* found) const {
  if (found == nullptr) {
    throw Blocked(concat(::dlerror(), "; ", remedy_));
  }
  return found;
}

}  // namespace gatehouse
