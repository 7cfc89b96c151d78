#include "engine/geo/gdal_support.h"

#include <cpl_conv.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <mutex>

namespace isofield {

void initGdal() {
    static std::once_flag once;
    std::call_once(once, [] {
        CPLSetErrorHandler(CPLQuietErrorHandler);
        CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
        OSRSetPROJEnableNetwork(0);
    });
}

void initGdalFormats() {
    initGdal();
    static std::once_flag once;
    std::call_once(once, GDALAllRegister);
}

std::string gdalReason() {
    const std::string reason = CPLGetLastErrorMsg();
    return reason.empty() ? "GDAL gives no reason" : reason;
}

} // namespace isofield
