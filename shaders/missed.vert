// Never smaller than a few pixels, so that a single cell can be seen at any zoom.
layout(location = 0) in vec2 centre;
uniform bool casing;

void main() {
    gl_Position = clipOf(pixelOf(centre));
    gl_PointSize = max(cellPixels, 5.0 * pixelRatio) + (casing ? 2.0 * pixelRatio : 0.0);
}
