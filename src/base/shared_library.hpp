#pragma once

#include <string>

namespace gatehouse {

/// Where a package has its own copy of a library, if it has one.
std::string bundled_library(std::string_view file);

/// A library that is loaded when it is needed and then stays, as loading it takes longer than a hook does.
class SharedLibrary {
 public:
  /// Loads the first of `files` that the system has. Throws Blocked, with `remedy`.
  SharedLibrary(std::initializer_list<const char*> files, std::string remedy);

  template <typename Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(require(address_of(name)));
  }

 private:
  void* address_of(const char* name) const;
  void* require(void* found) const;

  std::string remedy_;
  void* handle_ = nullptr;
};

}  // namespace gatehouse
