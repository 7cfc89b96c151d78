layout(location = 0) in vec4 corner; // column, row, cells along the ring, 1 where observation ends
out vec4 ends;

void main() {
    ends = vec4(pixelOf(corner.xy), corner.z * cellPixels, corner.w);
}
