#include "app/command_line.h"
#include "app/console.h"
#include "engine/query/query_error.h"

int main(int argc, char** argv) {
    using namespace isofield;
    try {
        const auto request = parseCommandLine({argv + 1, argv + argc});
        if (request && !request->options.contains("rejects")) // which may be /dev/stdout
            guardOutput();
        return request ? request->command(*request) : 0;
    } catch (const std::bad_alloc&) {
        printError("out of memory; use a smaller --size or a shorter --window");
        return 1;
    } catch (const QueryError& error) {
        printError(error.what());
        for (const std::string& line : error.pointer())
            std::fprintf(stderr, "  %s\n", line.c_str());
        return error.exitStatus();
    } catch (const std::exception& error) {
        printError(error.what());
        return exitStatusOf(error);
    }
}
