#pragma once

#include "engine/model/plan/settings.h"

#include <functional>
#include <stdexcept>

// Readers for the values of options. Each throws BadValue, whose message says what would be valid.
namespace isofield {

class BadValue final : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

[[nodiscard]] double readNumber(const std::string& text, double least, double most);
[[nodiscard]] int readInteger(const std::string& text, int least, int most);
[[nodiscard]] Length readLength(const std::string& text);
[[nodiscard]] WindowLength readWindowLength(const std::string& text);
[[nodiscard]] Centre readCentre(const std::string& text);
[[nodiscard]] Crs readCrs(const std::string& text);
[[nodiscard]] Box readBox(const std::string& text);
/// The index of `text` among `choices`, in any case.
[[nodiscard]] std::size_t readChoice(const std::string& text, const std::vector<std::string>& choices);

/// Runs `read`, and turns its BadValue into a UsageError that names the option and its text.
void readOption(const std::string& name, const std::string& text, const std::function<void()>& read);

} // namespace isofield
