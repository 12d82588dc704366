<tool id="splicecombo_evaluate" name="SpliceCombo evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>predicted sites or introns against known genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_2428"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_GENOME@
@LINK_ANNOTATION@
#set $dataset = $predictions
#set $link = 'predictions'
@LINK_SITES@
@SPLICECOMBO@ evaluate
--genome genome
@ANNOTATION@
--predictions predictions
@REGIONS@
#if str($advanced.cutoff)
    --cutoff $advanced.cutoff
#end if
--plot-format $picture
--output report
#for $plot in ['roc', 'precision_recall', 'calibration']
    && mv report/${plot}.$picture $plot
#end for
    ]]></command>
    <expand macro="region_list"/>
    <inputs>
        <expand macro="predictions" label="Predicted sites or introns" help="For complete curves, run SpliceCombo predict or introns with a lowest probability of 0 and the table as its output format."/>
        <expand macro="genome" label="Genome that the sites were predicted in"/>
        <expand macro="annotation"/>
        <expand macro="regions"/>
        <expand macro="picture_format"/>
        <section name="advanced" title="Advanced settings" expanded="false">
            <param argument="--cutoff" type="float" optional="true" label="Cut-off" help="Sites with at least this score count as calls. If empty, 0.5 for probabilities; for another tool's scores, the one that calls as many sites as are true."/>
            <expand macro="annotation_settings"/>
        </section>
    </inputs>
    <outputs>
        <data name="metrics" format="tabular" from_work_dir="report/metrics.tsv" label="@JOB@: metrics"/>
        <data name="metrics_json" format="json" from_work_dir="report/metrics.json" label="@JOB@: metrics as JSON"/>
        <expand macro="picture" name="roc" label="ROC curves"/>
        <expand macro="picture" name="precision_recall" label="precision-recall curves"/>
        <expand macro="picture" name="calibration" label="calibration"/>
    </outputs>
    <tests>
        <!-- sites.tsv lists the true sites of one sequence, and nothing else. -->
        <test expect_num_outputs="5">
            <param name="predictions" value="sites.tsv" ftype="tabular"/>
            <expand macro="cached_genome"/>
            <expand macro="known_genes" file="known.bed" ftype="bed12"/>
            <expand macro="listed_regions" names="chr1_20700525"/>
            <param name="picture" value="pdf"/>
            <output name="metrics" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="sensitivity\t1\t1\t.*"/>
                    <has_line_matching expression="fp\t0\t0\t0\t.*"/>
                </assert_contents>
            </output>
            <output name="metrics_json" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="mcc" value="1.0"/>
                </assert_contents>
            </output>
            <expand macro="picture_output" name="roc" ftype="pdf"/>
            <expand macro="picture_output" name="precision_recall" ftype="pdf"/>
            <expand macro="picture_output" name="calibration" ftype="pdf"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Compares predicted sites with known introns, over every GT, GC and AG on both strands. A
candidate that the predictions do not list counts as a negative call. For honest figures, use
sequences that the model was not trained on.

It also takes the output of *SpliceCombo introns*. An intron is right if both ends are exact.

**Outputs**

**Metrics**, as a table and as JSON. Some rows of the table::

    measure            donor  acceptor  gc_donor
    sensitivity        0.89   0.88      0.82
    precision          0.96   0.96      0.93
    average_precision  0.94   0.93      0.90

*Sensitivity* (recall) is the share of real sites that were called, and *precision* the share
of calls that are real. *Average precision* sums up all cut-offs; 1 is perfect. Real sites are
rare, so specificity, accuracy and auROC are near 1 even for a poor model.

**ROC** and **precision-recall curves** show the trade-off as the cut-off moves. In the
**calibration** plot, trustworthy probabilities lie on the diagonal.
    ]]></help>
    <expand macro="citations"/>
</tool>
