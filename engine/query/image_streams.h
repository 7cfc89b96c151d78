#pragma once

#include "engine/model/plan/defaults.h"
#include "engine/model/plan/settings.h"
#include "engine/query/query_templates.h"
#include "engine/sources/imagery/image_set.h"

namespace isofield {

/// The image streams of a job, open, and what follows from them where no sensors say otherwise.
class ImageStreams {
public:
    using Sources = std::map<std::string, std::vector<std::string>>;
    struct Band {
        std::shared_ptr<ImageFeed> feed;
        /// The feed's schema, with the scanner and the interval that it shares with the other bands of its scans.
        ImageSchema schema;
        /// This is a second name for a SOURCE's only band.
        bool isAlias = false;
    };

    /// Takes the images out of `streams`. The images of the default stream become a stream for each band. Throws an
    /// Error.
    ImageStreams(Sources& streams, const Settings& settings, const Workers& workers, const NoticeSink& notice,
                 const std::shared_ptr<const Clock>& clock);

    [[nodiscard]] const std::map<std::string, Band>& bands() const { return m_bands; }
    [[nodiscard]] const std::vector<std::shared_ptr<ImageSet>>& sets() const { return m_sets; }
    /// The ready products that the bands allow.
    [[nodiscard]] std::vector<QueryTemplate> products() const;
    /// What is shown of images that no query names: each band or, with `asPictures`, the products that suit a map.
    [[nodiscard]] std::vector<std::string> usualQueries(bool asPictures) const;

private:
    void groupByScanner(const NoticeSink& notice);

    std::vector<std::shared_ptr<ImageSet>> m_sets;
    std::map<std::string, Band> m_bands;
};

/// Whether distances on an image's own plane are true enough to map on.
[[nodiscard]] bool suitsAMap(const Grid& grid);

/// `--extent` for images alone: in `--crs` if that is given, else in degrees if it can be, else in the image's CRS.
[[nodiscard]] std::optional<Area> extentOver(const Grid& image, const Settings& settings);

/// With a map that holds the image.
[[nodiscard]] Defaults defaultsOver(const Grid& image, const Settings& settings);

} // namespace isofield
