#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace isofield {

/// A comment, or a fence of Markdown, between messages.
[[nodiscard]] inline bool isRemark(std::string_view line) {
    return line.starts_with('#') || line.starts_with("//") || line.starts_with("```");
}

/// Cuts a file of JSON into messages without parsing them, so that a file of any size needs little memory.
///
/// In JSON Lines each line is a message, and a broken one spoils no other. Otherwise each value at the top is one, or
/// each item of a list there.
class JsonSplitter {
public:
    static constexpr std::size_t largestMessage = std::size_t{64} << 20;

    /// `flaw` is empty for a message that can be parsed.
    using Visit = std::function<void(std::string_view message, std::size_t line, std::string_view flaw)>;

    /// Takes the first lines of the file, to tell the two kinds apart.
    explicit JsonSplitter(std::string_view start);

    [[nodiscard]] bool byLines() const { return m_byLines; }
    void add(std::string_view text, const Visit& visit);
    void finish(const Visit& visit);

private:
    /// True if `c` ends the message.
    bool scan(char c);
    void emit(const Visit& visit, std::string_view flaw = {});

    bool m_byLines = false;
    std::string m_message;
    std::size_t m_line = 1;
    std::size_t m_firstLine = 1;
    std::size_t m_depth = 0;
    bool m_inList = false;
    bool m_inString = false;
    bool m_escaped = false;
};

} // namespace isofield
