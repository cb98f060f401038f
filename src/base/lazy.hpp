#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>

namespace gatehouse {

/// A value that is computed on first use and shared by all copies. Not thread-safe.
template <typename T>
class Lazy {
 public:
  Lazy() : Lazy([] { return T{}; }) {}
  explicit Lazy(std::function<T()> compute) : state_(std::make_shared<State>()) {
    state_->compute = std::move(compute);
  }

  static Lazy of(T value) {
    Lazy lazy{std::function<T()>{}};
    lazy.state_->value.emplace(std::move(value));
    return lazy;
  }

  bool is_computed() const { return state_->value.has_value(); }

  void compute() const {
    if (!state_->value) {
      state_->value.emplace(state_->compute());
    }
  }

  const T& operator*() const {
    compute();
    return *state_->value;
  }
  const T* operator->() const { return &**this; }

 private:
  struct State {
    std::function<T()> compute;
    std::optional<T> value;
  };
  std::shared_ptr<State> state_;
};

}  // namespace gatehouse
