#include "app/commands.h"
#include "app/console.h"
#include "engine/core/text.h"
#include "engine/sim/simulator.h"

namespace isofield {

int simulateCommand(const Request& request) {
    if (request.operands.size() != 1)
        throw UsageError{"", "simulate takes one scenario",
                         "choose from " + join(scenarioNames()) + ", or name a .toml file"};
    Scenario scenario = loadScenario(request.operands[0]);
    scenario.sensors = request.integer("sensors", 1, Scenario::mostSensors).value_or(scenario.sensors);
    scenario.ticks = request.integer("ticks", 1, Scenario::mostTicks).value_or(scenario.ticks);
    scenario.seed = std::uint64_t(request.integer("seed", 0, std::numeric_limits<int>::max()).value_or(1));
    scenario.noise = request.number("noise", 0, 2).value_or(scenario.noise);
    const Simulator simulator{scenario, request.path("network").value_or("")};

    printOrigin(scenario.scene);
    printOutput("id,time,lon,lat,value\n");
    std::string text;
    for (int tick = 1; tick <= scenario.ticks; ++tick) {
        const ReadingBatch batch = simulator.readingsAt(tick);
        const std::string time = "," + formatTime(simulator.timeOf(tick)) + ",";
        text.clear();
        for (std::size_t i = 0; i < batch.size(); ++i)
            text.append(std::to_string(std::uint32_t(batch.id[i])))
                .append(time)
                .append(formatNumber(batch.x[i]))
                .append(",")
                .append(formatNumber(batch.y[i]))
                .append(",")
                .append(formatNumber(batch.value[i]))
                .append("\n");
        printOutput(text);
    }
    return 0;
}

} // namespace isofield
