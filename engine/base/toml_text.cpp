#include "engine/base/toml_text.h"

#include "engine/base/encoding.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"

#include <algorithm>

namespace isofield {
namespace {

/// Adds ".0" to a long whole number, which TOML would otherwise read as an integer that overflows.
std::string withPointIfLong(const std::string& digits) {
    return digits.size() > 15 && digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

} // namespace

std::string tomlText(const std::string& text) {
    if (!isUtf8(text))
        throw UsageError{inQuotes(text), "this text is not UTF-8, which a project file requires", "rename it"};
    const bool inLines = text.find('\n') != std::string::npos;
    std::string escaped;
    for (const char c : text)
        if (c == '"' || c == '\\')
            escaped += {'\\', c};
        else if ((c >= 0 && c < ' ' && c != '\n') || c == 0x7F)
            escaped += std::string{"\\u00"} + char('0' + c / 16) + "0123456789ABCDEF"[c % 16];
        else
            escaped += c;
    return inLines ? "\"\"\"\n" + escaped + "\"\"\"" : "\"" + escaped + "\"";
}

std::string tomlNumber(double number) {
    return withPointIfLong(formatNumber(number));
}

std::string tomlNumber(float number) {
    return withPointIfLong(formatNumber(number));
}

std::string tomlList(std::vector<std::string> texts) {
    std::transform(texts.begin(), texts.end(), texts.begin(), tomlText);
    return texts.size() > 1 ? "[\n    " + join(texts, ",\n    ") + ",\n]" : "[" + join(texts) + "]";
}

std::string tomlList(const std::vector<double>& numbers) {
    std::vector<std::string> texts(numbers.size());
    std::transform(numbers.begin(), numbers.end(), texts.begin(), [](double number) { return tomlNumber(number); });
    return "[" + join(texts) + "]";
}

std::string tomlLine(const std::string& key, const std::string& value) {
    const bool bare =
        !key.empty() && lowerCase(key).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
    return (bare ? key : tomlText(key)) + " = " + value + "\n";
}

std::string tomlTextLine(const std::string& key, const std::string& text) {
    return text.empty() ? "" : tomlLine(key, tomlText(text));
}

} // namespace isofield
