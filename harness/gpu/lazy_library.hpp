// Calls into a shared library that is loaded on first use, so that a program starts without it.
#pragma once

#include <dlfcn.h>

#include <string>

#include "ladder/errors.hpp"

namespace ladder {

class LazyLibrary {
 public:
  /// Looks where the loader would, and then in the folder that the program was built with. Throws
  /// Unsupported if it is in neither.
  LazyLibrary(const std::string& stem, int version, const std::string& folder) {
    const std::string name = "lib" + stem + ".so." + std::to_string(version);
    handle_ = dlopen(name.c_str(), RTLD_LAZY);
    if (handle_ == nullptr) handle_ = dlopen((folder + "/" + name).c_str(), RTLD_LAZY);
    if (handle_ == nullptr) throw Unsupported(name + " cannot be loaded");
  }

  template <class Function>
  Function* find(const char* symbol) const {
    if (void* const address = dlsym(handle_, symbol)) return reinterpret_cast<Function*>(address);
    throw Unsupported(dlerror());
  }

 private:
  /// Never closed: CUDA's libraries have work to do at exit.
  void* handle_;
};

}  // namespace ladder

/// The library's own `function`, which is looked up once.
#define LADDER_LAZY(library, function)                                        \
  [] {                                                                        \
    static auto* const found = (library).find<decltype(function)>(#function); \
    return found;                                                             \
  }()
