#include "app/command_line.h"
#include "engine/core/thread_pool.h"
#include "engine/plan/option_values.h"

namespace isofield {
namespace {

template <class Read>
auto readOwn(const Options& own, const std::string& name, Read read) {
    std::optional<std::invoke_result_t<Read, std::string>> value;
    if (const auto given = own.find(name); given != own.end())
        readOption(name, given->second, [&] { value = read(given->second); });
    return value;
}

} // namespace

std::optional<int> Request::integer(const std::string& name, int least, int most) const {
    return readOwn(own, name, [&](const std::string& text) { return readInteger(text, least, most); });
}

std::optional<double> Request::number(const std::string& name, double least, double most) const {
    return readOwn(own, name, [&](const std::string& text) { return readNumber(text, least, most); });
}

std::optional<std::string> Request::path(const std::string& name) const {
    return readOwn(own, name,
                   [](const std::string& text) { return text.empty() ? throw BadValue{"give a path"} : text; });
}

unsigned Request::threads() const {
    return unsigned(integer("threads", 1, int(ThreadPool::mostThreads)).value_or(0));
}

} // namespace isofield
