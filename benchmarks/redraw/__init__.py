"""ChartMimic's low-level figures (Yang et al., ICLR 2025), and one for the numbers, on a folder of matplotlib scripts.

    python -m benchmarks.redraw ChartMimic/dataset/ori_500 --save answers.jsonl
    python -m benchmarks.redraw FOLDER --answers answers.jsonl --each

Each script's picture is redrawn, and what the two scripts draw is compared. The picture is the PNG of the same name,
as in ChartMimic's download, or else is drawn here. The scripts are RUN, with your rights, each in an empty temporary
folder: use only those that you trust, and that hold their own data. It needs the test extra; Linux and macOS only.

Each figure is a mean over pictures, in percent, and an answer that fails scores 0. All but `runs` are an F1 of:

| text | the lines of text, tick labels aside |
| layout | each axes' grid and its cells there |
| type | the plotting calls that the script made |
| colour | each call's colours, with part marks by CIEDE2000 |
| low_level | (the mean of those four) |
| values | bars, points and ten samples of each line, by place and within 2% of the axis; slices within 1% of the pie |
"""
