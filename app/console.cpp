#include "app/console.h"

#include "app/output_queue.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"

#include <cstdio>
#include <utility>

namespace isofield {

namespace {

std::FILE* output = stdout;
std::optional<OutputQueue> errorQueue;

} // namespace

void guardOutput() {
    output = takeOverOutput();
}

void printOutput(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), output) != text.size() || std::fflush(output) != 0)
        throw IoError{"standard output", systemReason(), "send it somewhere that can take it"};
}

DetachedErrors::DetachedErrors() {
    errorQueue.emplace(std::size_t{4} << 20);
}

DetachedErrors::~DetachedErrors() {
    errorQueue.reset();
}

void printError(const std::string& text) {
    const auto print = [line = printable(text)] { std::fprintf(stderr, "isofield: %s\n", line.c_str()); };
    if (errorQueue)
        errorQueue->add(print, text.size(), OutputQueue::IfFull::DropIfStalled);
    else
        print();
}

void printNotice(const Notice& notice) {
    printError((notice.level == Notice::Level::Warning ? "warning: " : "") + notice.text);
}

void printFit(const FittedDefaults& fitted) {
    if (!fitted.fitted.empty())
        printError("fitted " + asCommandLine(fitted.fitted));
    for (const Notice& notice : fitted.notices)
        printNotice(notice);
}

void printOrigin(const Scene& scene) {
    if (scene.simulated)
        printError(scene.title + ": simulated, with hypothetical sensors" +
                   (scene.unit.empty() ? "" : "; values in " + scene.unit));
}

void printOrigins(const Feeds& feeds) {
    std::set<std::string> titles;
    for (const auto& [name, feed] : feeds)
        if (titles.insert(feed->info().scene.title).second)
            printOrigin(feed->info().scene);
}

LoadListener LoadProgress::listener() {
    return {[this](const Notice& notice) {
                clear();
                printNotice(notice);
            },
            [this](const RowCounts& rows, std::optional<double> share) {
                m_rows = rows;
                if (!errorsGoToTerminal() || std::chrono::steady_clock::now() - m_start < std::chrono::seconds{1})
                    return;
                const std::string percent = share ? ", " + std::to_string(int(*share * 100)) + "%" : "";
                std::fprintf(stderr, "\r\x1B[Kisofield: reading %s%s; Ctrl-C cancels",
                             countOf(rows.rows(), "row").c_str(), percent.c_str());
                m_shown = true;
            }};
}

void LoadProgress::clear() {
    if (m_shown.exchange(false))
        std::fputs("\r\x1B[K", stderr);
}

} // namespace isofield
