#include "tests/bench/bench.h"
#include "tests/support/scratch_folder.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace isofield::bench {

Execution execute(std::vector<std::string> words, const std::string& outputFile) {
    // A child of this large process would be charged with its memory, so GNU time stands between them.
    const std::string memoryFile = outputFile + ".memory";
    words.insert(words.begin(), {"time", "--format=%M", "--output=" + memoryFile});
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    int status = 0;

    const double milliseconds = millisecondsOf([&] {
        const pid_t child = fork();
        if (child == 0) {
            dup2(open(outputFile.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
            execvp(arguments[0], arguments.data());
            _exit(127);
        }
        waitpid(child, &status, 0);
    });
    if (status != 0)
        throw std::runtime_error{words[3] + " failed, or GNU time is missing"};
    return {milliseconds, std::stod(contentsOf(memoryFile)) * 1024 / 1e6, contentsOf(outputFile)};
}

std::vector<double> numbersAfter(const std::string& key, const std::string& text) {
    std::vector<double> numbers;
    for (std::size_t at = text.find(key); at != text.npos; at = text.find(key, at + 1))
        numbers.push_back(std::stod(text.substr(at + key.size(), 20)));
    return numbers;
}

} // namespace isofield::bench
