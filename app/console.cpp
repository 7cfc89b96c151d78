#include "app/console.h"

#include "engine/core/text.h"

#include <cstdio>

namespace isofield {

void printOutput(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw IoError{"standard output", systemReason(), "send it somewhere that can take it"};
}

void printError(const std::string& text) {
    std::fprintf(stderr, "isofield: %s\n", printable(text).c_str());
}

void printNotice(const Notice& notice) {
    printError((notice.level == Notice::Level::Warning ? "warning: " : "") + notice.text);
}

void printFit(const FittedPlan& fitted) {
    if (!fitted.fitted.empty())
        printError("fitted " + asCommandLine(fitted.fitted));
    for (const Notice& notice : fitted.notices)
        printNotice(notice);
}

void printOrigin(const Scene& scene) {
    if (scene.simulated)
        printError(scene.title + ": simulated, with hypothetical sensors; values in " + scene.unit);
}

} // namespace isofield
