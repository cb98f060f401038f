#pragma once

#include <string>

namespace gatehouse {

/// A library that is loaded when it is needed and then stays, as loading it takes longer than a hook does.
class SharedLibrary {
 public:
  /// Throws Blocked, with `remedy`.
  SharedLibrary(const char* file, std::string remedy);

  template <typename Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(require(address_of(name)));
  }

 private:
  void* address_of(const char* name) const;
  void* require(void* found) const;

  std::string remedy_;
  void* handle_;
};

}  // namespace gatehouse
