#pragma once

#include <QImage>
#include <QProcess>

namespace isofield {

/// Has ffmpeg make an H.264 video of pictures. The file appears whole or not at all.
class VideoWriter final : public QObject {
    Q_OBJECT
public:
    /// Empty if it is not installed.
    [[nodiscard]] static QString encoder();

    VideoWriter(QString path, double framesPerSecond, QObject* parent);
    /// Unless it has finished, this leaves no file.
    ~VideoWriter() override;

    /// The first sets the size. Wait for `ready` before the next.
    void add(const QImage& picture);
    void finish();

Q_SIGNALS:
    void ready();
    /// The reason is empty if the file is there.
    void ended(const QString& failure);

private:
    void start();
    void conclude();

    QString m_path;
    QString m_draft;
    double m_framesPerSecond;
    QImage m_canvas;
    QProcess m_process;
};

} // namespace isofield
