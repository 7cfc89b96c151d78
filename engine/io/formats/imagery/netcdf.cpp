#include "engine/io/formats/imagery/netcdf.h"

#include "engine/base/text.h"
#include "engine/io/formats/imagery/image_times.h"

#include <gdal_priv.h>

#include <cmath>

namespace isofield {

NetCdf::NetCdf(const std::string& path)
    : m_dataset{owned(GDALDataset::Open(path.c_str(), GDAL_OF_MULTIDIM_RASTER))},
      m_root{m_dataset ? m_dataset->GetRootGroup() : nullptr} {}

double NetCdf::operator[](const std::string& name) const {
    const auto array = m_root ? m_root->OpenMDArray(name) : nullptr;
    const GUInt64 first = 0;
    const std::size_t count = 1;
    double value = NAN;
    if (array && array->GetDimensionCount() <= 1)
        array->Read(&first, &count, nullptr, nullptr, GDALExtendedDataType::Create(GDT_Float64), &value);
    return value == -999 ? NAN : value;
}

std::optional<Time> NetCdf::onlyTime() const {
    const auto array = m_root ? m_root->OpenMDArray("time") : nullptr;
    const auto calendar = array ? array->GetAttribute("calendar") : nullptr;
    const std::string kind = calendar && calendar->ReadAsString() ? lowerCase(calendar->ReadAsString()) : "standard";
    return array && array->GetDimensionCount() == 0 && (kind == "standard" || kind.ends_with("gregorian"))
               ? timeSince(array->GetUnit(), (*this)["time"])
               : std::nullopt;
}

bool NetCdf::hasRowsOfLatitude(const std::string& variable) const {
    const auto array = m_root ? m_root->OpenMDArray(variable) : nullptr;
    if (!array || array->GetDimensionCount() < 2)
        return false;
    const GDALDimension& last = *array->GetDimensions().back();
    const std::string name = lowerCase(last.GetName());
    return last.GetType() == GDAL_DIM_TYPE_HORIZONTAL_Y || name == "lat" || name == "latitude" || name == "y";
}

std::uint64_t NetCdf::bytesOfNumbers() const {
    std::uint64_t bytes = 0;
    const char* const all[] = {"SHOW_ALL=YES", nullptr};
    for (const std::string& name : m_root ? m_root->GetMDArrayNames(all) : std::vector<std::string>{})
        if (const auto array = m_root->OpenMDArray(name); array && array->GetDataType().GetClass() == GEDTC_NUMERIC)
            bytes += array->GetTotalElementsCount() * array->GetDataType().GetSize();
    return bytes;
}

} // namespace isofield
