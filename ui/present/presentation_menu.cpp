#include "ui/present/presentation_menu.h"

#include "engine/base/text.h"
#include "ui/dialogs/question.h"
#include "ui/map/draw_tool.h"
#include "ui/map/map_view.h"
#include "ui/models/session.h"
#include "ui/models/wording.h"

namespace isofield {
namespace {

using Answers = std::vector<std::string>;

const std::string& needed(const std::string& answer, const std::string& what) {
    if (answer.empty())
        throw UsageError{"", "there is no " + what, "type one"};
    return answer;
}

std::vector<double> ringsIn(const std::string& answer) {
    std::vector<double> rings;
    for (const QString& word : QString::fromStdString(answer).split(' ', Qt::SkipEmptyParts)) {
        const auto km = parseNumber((word.endsWith(',') ? word.chopped(1) : word).toStdString());
        if (!km || !(*km > 0 && *km <= Presentation::largestRingKm) || rings.size() == Presentation::mostRings)
            throw UsageError{"", inQuotes(word.toStdString()) + " cannot be a ring",
                             "give up to 20 radii of up to 5000 km, with spaces between, such as 2.5 20 30"};
        rings.push_back(*km);
    }
    return rings;
}

} // namespace

PresentationMenu::PresentationMenu(Session& session, MapView& map, DrawTool& drawTool, QAction* fullScreen,
                                   QWidget* window)
    : QMenu{"Pre&sent", window}, m_session{session}, m_map{map} {
    const auto add = [this](const char* name, const QString& text, const QKeySequence& key,
                            const std::function<void()>& act) {
        QAction* action = addAction(text, key, this, act);
        action->setObjectName(name);
        action->setEnabled(false);
        connect(&m_session.playback, &PlaybackModel::windowShown, action, [action] { action->setEnabled(true); });
    };
    connect(&session.document, &Document::opened, this, [this] { m_heading.reset(); });
    connect(&session.playback, &PlaybackModel::windowShown, this, [this] {
        // During playback, the display may skip the frame that was sought.
        const DrawingPtr shown = m_session.layerModel.drawing();
        if (m_heading && (!shown || shown->frame->sought ||
                          std::chrono::abs(*m_session.playback.now() - *m_heading) <= 4 * m_session.playback.slide()))
            m_heading.reset();
    });
    addAction(fullScreen);
    addSeparator();
    add("nextBookmark", "&Next bookmark", Qt::Key_BracketRight, [this] { goToBookmark(true); });
    add("previousBookmark", "&Previous bookmark", Qt::Key_BracketLeft, [this] { goToBookmark(false); });
    m_bookmarks = addMenu("&Go to");
    addSeparator();
    add("addBookmark", "Add a &bookmark…", Qt::CTRL | Qt::Key_B, [this] { addBookmark(); });
    add("addCaption", "Add a &caption…", {}, [this] { addCaption(); });
    add("addMarker", "Add a &marker with range rings…", Qt::CTRL | Qt::Key_M, [this, &drawTool] {
        drawTool.askForPoint("Click where the marker goes.", [this](const Polyline& places) { addMarker(places[0]); });
    });
    m_remove = addMenu("&Remove");
    m_remove->setObjectName("removeFromStory");
    connect(&session.document, &Document::presentationChanged, this, &PresentationMenu::list, Qt::QueuedConnection);
    list();
}

void PresentationMenu::addMarker(Point lonLat) {
    askFor(this, "Add a marker", "At " + showPlace(lonLat) + ".",
           {{"Name", "markerName"}, {"Rings, km", "markerRings", "", "20 30"}}, [this, lonLat](const Answers& answers) {
               Presentation presentation = m_session.document.presentation();
               presentation.markers.push_back({needed(answers[0], "name"), lonLat, ringsIn(answers[1])});
               m_session.document.setPresentation(std::move(presentation));
           });
}

void PresentationMenu::addCaption() {
    const TimeZone zone = m_session.document.scene().zone;
    const Time now = m_session.playback.now().value_or(m_session.document.feed().first);
    askFor(this, "Add a caption", "The caption is shown with the frames between the two times.",
           {{"Text", "captionText"},
            {"From", "captionFrom", editableTime(now, zone)},
            {"Up to", "captionTo", editableTime(now + 20 * m_session.playback.slide(), zone)}},
           [this, zone](const Answers& answers) {
               Presentation presentation = m_session.document.presentation();
               const Caption& caption = presentation.captions.emplace_back(
                   Caption{timeIn(answers[1], zone), timeIn(answers[2], zone), needed(answers[0], "text")});
               if (caption.to <= caption.from)
                   throw UsageError{"", "the caption ends before it begins", "give a later end"};
               m_session.document.setPresentation(std::move(presentation));
           });
}

void PresentationMenu::addBookmark() {
    const Bookmark here{{}, m_session.playback.now().value_or(m_session.document.feed().first), m_map.viewpoint()};
    askFor(this, "Add a bookmark",
           "For " + showTime(here.time, m_session.document.scene().zone) + ", and this view of the map.",
           {{"Name", "bookmarkName"}}, [this, here](const Answers& answers) {
               Presentation presentation = m_session.document.presentation();
               presentation.add({needed(answers[0], "name"), here.time, here.viewpoint});
               m_session.document.setPresentation(std::move(presentation));
           });
}

void PresentationMenu::goTo(const Bookmark& bookmark) {
    m_heading = bookmark.time;
    m_session.playback.seek(bookmark.time);
    m_map.lookAt(bookmark.viewpoint);
}

void PresentationMenu::goToBookmark(bool next) {
    if (!m_session.playback.now())
        return;
    // A seek shows the first window that ends at or after its time, and playback soon moves on from there.
    const Time now = m_heading.value_or(*m_session.playback.now()),
               before = now - (m_heading ? Duration{1}
                                         : (m_session.playback.isPlaying() ? 4 : 1) * m_session.playback.slide());
    const Bookmark* chosen = nullptr;
    for (const Bookmark& bookmark : m_session.document.presentation().bookmarks)
        if (next ? bookmark.time > now && !chosen : bookmark.time <= before)
            chosen = &bookmark;
    if (chosen)
        goTo(*chosen);
}

void PresentationMenu::list() {
    m_bookmarks->clear();
    m_remove->clear();
    const auto offerToRemove = [this](auto member, const std::string& kind, auto nameOf) {
        for (const auto& item : m_session.document.presentation().*member)
            m_remove->addAction(plainItem(kind + item.*nameOf), this, [this, member, item] {
                Presentation presentation = m_session.document.presentation();
                std::erase(presentation.*member, item);
                m_session.document.setPresentation(std::move(presentation));
            });
    };
    offerToRemove(&Presentation::bookmarks, "Bookmark: ", &Bookmark::name);
    offerToRemove(&Presentation::captions, "Caption: ", &Caption::text);
    offerToRemove(&Presentation::markers, "Marker: ", &Marker::name);
    for (const Bookmark& bookmark : m_session.document.presentation().bookmarks)
        m_bookmarks->addAction(plainItem(bookmark.name) + "\t" +
                                   showTime(bookmark.time, m_session.document.scene().zone),
                               this, [this, bookmark] { goTo(bookmark); });
    for (QMenu* menu : {m_bookmarks, m_remove})
        menu->setEnabled(!menu->isEmpty());
}

} // namespace isofield
