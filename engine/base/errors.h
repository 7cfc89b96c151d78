#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace isofield {

/// A fault that ends a job. It reads as one line: "place: cause; remedy". The place and the remedy may be empty.
class Error : public std::runtime_error {
public:
    Error(const std::string& place, const std::string& cause, const std::string& remedy);
    [[nodiscard]] virtual int exitStatus() const = 0;
    [[nodiscard]] std::string cause() const { return {what() + m_causeBegin, m_causeSize}; }
    /// The cause and the remedy.
    [[nodiscard]] std::string withoutPlace() const { return what() + m_causeBegin; }

private:
    std::size_t m_causeBegin;
    std::size_t m_causeSize;
};

/// Something is wrong with what was read or written.
class IoError final : public Error {
public:
    using Error::Error;
    [[nodiscard]] int exitStatus() const override { return 1; }
};

/// Something is wrong with what was asked for.
class UsageError final : public Error {
public:
    using Error::Error;
    [[nodiscard]] int exitStatus() const override { return 2; }
};

/// Thrown by a long job whose stop token was triggered.
class Cancelled final : public std::runtime_error {
public:
    Cancelled() : std::runtime_error{"cancelled"} {}
};

[[nodiscard]] int exitStatusOf(const std::exception& error);

/// What the system says of the latest failed call, as a clause: "no such file or directory".
[[nodiscard]] std::string systemReason();

/// A line for the user that does not end the job. A warning says that the map may mislead.
struct Notice {
    enum class Level { Note, Warning };
    Level level = Level::Note;
    std::string text;
    /// It tells of a live source's present state, which the source's status shows too.
    bool passing = false;
};
using NoticeSink = std::function<void(const Notice&)>;

} // namespace isofield
