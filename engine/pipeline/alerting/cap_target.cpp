#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/base/whole_file.h"
#include "engine/io/formats/writers/alert_messages.h"
#include "engine/pipeline/alerting/target.h"

namespace isofield {
namespace {

/// A folder that gets a CAP file for each message.
class CapTarget final : public Target {
public:
    explicit CapTarget(const std::string& folder)
        : Target{folder, std::filesystem::weakly_canonical(folder).string()} {}

    [[nodiscard]] bool takesCap() const override { return true; }
    [[nodiscard]] std::string messageFor(const AlertRecord& record, const MessageStamp& stamp) const override {
        return capMessage(record.alert, stamp, record.lastMessage);
    }
    void send(const std::string& id, const std::string& body, const std::stop_token&) override {
        writeWholeFile(std::filesystem::path{name()} / (id + ".xml"), body);
    }
};

} // namespace

std::unique_ptr<Target> makeCapTarget(const std::string& text, const TargetContext&) {
    const std::string folder = text.substr(text.find(':') + 1);
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error)
        throw IoError{folder, "cannot make this folder: " + lowerCase(error.message()), "give another to --notify"};
    return std::make_unique<CapTarget>(folder);
}

} // namespace isofield
