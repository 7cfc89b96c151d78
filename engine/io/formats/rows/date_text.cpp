#include "engine/io/formats/rows/date_text.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <utility>

namespace isofield {
namespace {

/// A run of digits or of letters, with the character before it.
struct Token {
    std::string text;
    char before = ' ';

    [[nodiscard]] bool isNumber() const { return isDigit(text[0]); }
};

std::optional<std::vector<Token>> tokensOf(std::string_view raw) {
    std::string text = lowerCase(plainDigits(raw));
    static constexpr std::pair<std::string_view, std::string_view> spellings[] = {
        {"年", "/"}, {"月", "/"},    {"日", " "},    {"時", ":"},     {"分", ":"},
        {"秒", ""},  {"a.m.", "am"}, {"p.m.", "pm"}, {"\u00A0", " "}, {"\u202F", " "}};
    for (const auto& [from, to] : spellings)
        if (const std::size_t at = text.find(from); at != std::string::npos)
            text.replace(at, from.size(), to);
    std::vector<Token> tokens;
    char last = ' ';
    const auto isLetter = [](char c) { return c >= 'a' && c <= 'z'; };
    for (const char c : text) {
        if (isDigit(c) ? !isDigit(last) : isLetter(c) && !isLetter(last))
            tokens.push_back({"", last});
        if (isDigit(c) || isLetter(c))
            tokens.back().text += c;
        else if (std::string_view{" /.-:,+_"}.find(c) == std::string_view::npos)
            return std::nullopt;
        last = c;
    }
    return tokens;
}

/// The word's place among `names`, of which it must spell at least three letters; or -1.
int placeOf(const std::string& word, std::initializer_list<std::string_view> names) {
    const auto* found = std::find_if(names.begin(), names.end(), [&](auto name) { return name.starts_with(word); });
    return word.size() >= 3 && found != names.end() ? int(found - names.begin()) : -1;
}

int monthOf(const std::string& word) {
    return 1 + placeOf(word, {"january", "february", "march", "april", "may", "june", "july", "august", "september",
                              "october", "november", "december"});
}

bool isFiller(const std::string& word) {
    static constexpr std::array<std::string_view, 8> fillers{"t", "at", "of", "st", "nd", "rd", "th", "h"};
    return std::find(fillers.begin(), fillers.end(), word) != fillers.end() ||
           placeOf(word, {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}) >= 0;
}

/// CST, IST and BST each name several zones, and are left out.
std::optional<std::string_view> offsetOf(const std::string& word) {
    static constexpr std::pair<std::string_view, std::string_view> zones[] = {
        {"z", "Z"},      {"utc", "Z"},   {"gmt", "Z"},    {"wet", "Z"},   {"west", "+01"}, {"cet", "+01"},
        {"cest", "+02"}, {"eet", "+02"}, {"eest", "+03"}, {"jst", "+09"}, {"kst", "+09"},  {"est", "-05"},
        {"edt", "-04"},  {"mst", "-07"}, {"mdt", "-06"},  {"pst", "-08"}, {"pdt", "-07"}};
    const auto* found = std::find_if(std::begin(zones), std::end(zones), [&](auto zone) { return zone.first == word; });
    return found == std::end(zones) ? std::nullopt : std::optional{found->second};
}

class DateText {
public:
    /// False for a token that has no place.
    bool read(const std::vector<Token>& tokens) {
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const bool beforeColon = i + 1 < tokens.size() && tokens[i + 1].before == ':' && tokens[i + 1].isNumber();
            if (!(tokens[i].isNumber() ? readNumber(tokens[i], beforeColon) : readWord(tokens[i].text)))
                return false;
        }
        return dateIsWhole();
    }

    [[nodiscard]] std::optional<std::string> iso(DateOrder order) const {
        const auto date = isoDate(order);
        const auto clock = isoClock();
        return date && clock ? std::optional{*date + "T" + *clock + m_zone} : std::nullopt;
    }

private:
    [[nodiscard]] bool dateIsWhole() const { return m_date.size() + (m_month > 0) == 3; }

    bool readWord(const std::string& word) {
        if (monthOf(word) > 0 && !dateIsWhole())
            return std::exchange(m_month, monthOf(word)) == 0;
        if ((word == "am" || word == "pm") && !m_clock.empty())
            return std::exchange(m_half, word).empty();
        if (const auto offset = offsetOf(word))
            return std::exchange(m_zone, *offset).empty();
        return isFiller(word);
    }

    bool readNumber(const Token& token, bool beforeColon) {
        const bool inOffset = m_zone.size() > 1 && m_zone.size() <= 3;
        if (!m_clock.empty() && (token.before == '+' || token.before == '-') && m_zone.size() <= 1) {
            m_zone = token.before + token.text;
        } else if (inOffset && token.before == ':') {
            m_zone += ":" + token.text;
        } else if (!m_clock.empty() && m_zone.empty() && m_half.empty() &&
                   std::string_view{":.,h"}.find(token.before) != std::string_view::npos) {
            // "9:30.5" has minutes and seconds, or tenths of a minute.
            if (m_clock.size() == 2 && token.before != std::exchange(m_clockMark, ' '))
                return false;
            m_clockMark = token.before;
            m_clock.push_back(token.text);
        } else if (m_clock.empty() &&
                   (dateIsWhole() || (beforeColon && m_month > 0 && m_date.size() == 1 && token.text.size() <= 2))) {
            m_clock.push_back(token.text); // as ctime has it, the year may follow
        } else if (dateIsWhole()) {
            return false;
        } else if (m_date.empty() && m_month == 0 && token.text.size() == 8) {
            m_date = {token.text.substr(0, 4), token.text.substr(4, 2), token.text.substr(6)};
        } else {
            m_date.push_back(token.text);
        }
        return m_clock.size() <= 4;
    }

    [[nodiscard]] std::optional<std::string> isoDate(DateOrder order) const {
        const bool yearFirst = m_date[0].size() == 4 || (m_date.back().size() != 4 && order == DateOrder::Ymd);
        if (m_month == 0 && !yearFirst && order == DateOrder::Ymd)
            return std::nullopt;
        std::string year = yearFirst ? m_date[0] : m_date.back();
        const std::string month =
            m_month ? std::to_string(m_month) : m_date[!yearFirst && order == DateOrder::Mdy ? 0 : 1];
        const std::string day = yearFirst ? m_date.back() : m_date[!m_month && order == DateOrder::Mdy ? 1 : 0];
        if (year.size() == 2)
            year.insert(0, year >= "69" ? "19" : "20");
        if (year.size() != 4 || month.size() > 2 || day.size() > 2)
            return std::nullopt;
        return year + "-" + month + "-" + day;
    }

    [[nodiscard]] std::optional<std::string> isoClock() const {
        std::vector<std::string> parts = m_clock;
        if (parts.size() == 1 && parts[0].size() > 2 && parts[0].size() <= 6) { // 830 or 083000
            const std::string digits = std::string(parts[0].size() % 2, '0') + parts[0];
            parts = {digits.substr(0, 2), digits.substr(2, 2), digits.size() == 6 ? digits.substr(4) : "0"};
        }
        parts.resize(4, "0");
        if (parts[0].size() > 2 || parts[1].size() > 2 || parts[2].size() > 2)
            return std::nullopt;
        int hour = std::stoi(parts[0]);
        if (!m_half.empty() && (hour > 12 || (hour == 0 && m_half == "pm")))
            return std::nullopt;
        if (!m_half.empty())
            hour = hour % 12 + (m_half == "pm" ? 12 : 0);
        const auto twoDigits = [](const std::string& part) { return std::string(2 - part.size(), '0') + part; };
        return std::to_string(hour) + ":" + twoDigits(parts[1]) + ":" + twoDigits(parts[2]) + "." + parts[3];
    }

    std::vector<std::string> m_date; // the date's numbers, as they come
    int m_month = 0;                 // if it is named
    std::vector<std::string> m_clock;
    char m_clockMark = ' ';
    std::string m_half;
    std::string m_zone;
};

} // namespace

std::optional<std::string> isoTextOf(std::string_view text, DateOrder order) {
    const auto tokens = text.size() <= 80 ? tokensOf(text) : std::nullopt;
    DateText date;
    if (!tokens || !date.read(*tokens))
        return std::nullopt;
    // With a month's name, 15-Mar-11 has its day first unless the year is said to be.
    return date.iso(order);
}

} // namespace isofield
